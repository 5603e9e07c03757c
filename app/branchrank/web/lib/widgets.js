// Pieces that several views share.

import { parameter, remember } from "./address.js";
import { fill, h } from "./dom.js";
import { capital, count } from "./words.js";

export const empty = (...text) => h("p.empty", text);

export const badge = (status) => h(`span.badge.${status}`, capital(status));

export const card = (title, ...content) => h("section.card.stack", h("h2", title), content);

/** `tone` is "bad" or "warning". */
export const notice = (tone, title, ...content) =>
  h(`div.notice.${tone}`, { role: "alert" }, h("strong", title), content);

export const failure = (error, ...actions) =>
  notice("bad", "That did not work", h("p", error.message), actions);

export const bar = (share) => h("span.bar", { "--share": Math.max(0, Math.min(1, share || 0)) });

/** A label, with the host of a URL set back, or left out if it is `site`, so the path stands out. */
export function nodeText(label, site) {
  const [, origin, path] = label.match(/^(https?:\/\/[^/]+)(\/.+)$/s) ?? [];
  if (!origin) return h("bdi.node", label);
  return h("bdi.node", { title: label }, origin !== site && h("span.origin", origin), path);
}

/** Large figures from `[name, value]` pairs. */
export const figures = (...pairs) => definitions("dl.figures", pairs);

/** Small facts from `[name, value]` pairs. */
export const facts = (...pairs) => definitions("dl.facts", pairs);

function definitions(selector, pairs) {
  const given = pairs.filter(([, value]) => value != null && value !== false);
  return h(
    selector,
    given.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

export function heading({ trail, title, beside, below, actions }) {
  const links = [["Graphs", "#/"], ...trail].map(([text, href]) => h("a", { href }, text));
  return h(
    "header.heading",
    h("nav.trail", { "aria-label": "Breadcrumbs" }, links),
    h(
      "div.row.spread",
      h("div", h("div.row", h("h1", title), beside), h("p.muted", below)),
      h("div.row", actions),
    ),
  );
}

/** Shows what `load` gives, or why it failed. `refresh` keeps the old content until then. */
export function region(load) {
  const element = h("div.region.stack", h("p.empty", { role: "status" }, "Loading…"));
  let latest;
  element.refresh = async () => {
    const attempt = (latest = Symbol());
    element.ariaBusy = "true";
    let content;
    try {
      content = await load();
    } catch (error) {
      content = failure(error, h("button", { onclick: element.refresh }, "Try again"));
    }
    if (attempt === latest) fill(element, content).ariaBusy = "false";
  };
  element.refresh();
  return element;
}

/** A column is `[title, row => cell, classes]`: "number", "wide", or "extra" if it may be hidden. */
export function table(columns, rows) {
  const shown = columns.filter(Boolean);
  const head = shown.map(([title, , type]) => h("th", { scope: "col", class: type }, title));
  const line = (row) => shown.map(([, cell, type]) => h("td", { class: type }, cell(row)));
  const body = rows.map((row) => h("tr", line(row)));
  return h("div.scroller", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

/** One page of a list at a time. Its offset is the address's parameter `name`. */
export function paged({ name, size = 25, load, show }) {
  let offset = Math.max(0, parseInt(parameter(name)) || 0);
  const turnTo = (place) => {
    offset = place;
    remember({ [name]: offset || null });
    content.refresh();
  };
  // aria-disabled, since a disabled button would drop the keyboard's focus.
  const turner = (text, step) => {
    const onclick = () => button.ariaDisabled === "false" && turnTo(Math.max(0, offset + step));
    const button = h("button", { onclick }, text);
    return button;
  };
  const [previous, next] = [turner("Previous", -size), turner("Next", size)];
  const range = h("span.muted", { role: "status" });
  const pager = h("div.row.spread", { hidden: true }, range, h("div.row", previous, next));
  const content = region(async () => {
    const start = offset;
    const page = await load({ offset: start, limit: size });
    if (start > 0 && start >= page.total) return turnTo(0);
    const end = start + page.items.length;
    fill(range, `${count(start + 1)}–${count(end)} of ${count(page.total)}`);
    pager.hidden = page.total <= size;
    previous.ariaDisabled = String(start === 0);
    next.ariaDisabled = String(end >= page.total);
    return show(page);
  });
  return Object.assign(h("div.stack", content, pager), { restart: () => turnTo(0) });
}
