// The tabs of a finished job. Each is a function of `{ job, graph, vector, read, … }`.

import { addressWith, parameter, remember } from "../lib/address.js";
import { download, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, select } from "../lib/forms.js";
import { nodeText } from "../lib/widgets.js";
import { capital, graphName } from "../lib/words.js";
import { classes } from "./classes.js";
import { explanation } from "./explanation.js";
import { groups } from "./groups.js";
import { lineages } from "./lineages.js";
import { losses } from "./losses.js";
import { ranking } from "./ranking.js";
import { whatIf } from "./what-if.js";

export function results(job, graph, signal) {
  const { request, result } = job;
  const [best] = result.top;
  const isExplained = request.kind === "pagerank" && request.steps == null;
  const isCrawl = Boolean(graph.report?.site) || best.status_code != null;
  const origin = best.node.match(/^https?:\/\/[^/]+/)?.[0];
  const site = result.top.every(({ node }) => node.startsWith(`${origin}/`)) && origin;
  const tabs = [
    ["ranking", "Ranking", ranking],
    result.closed_classes != null && ["classes", "Classes", classes],
    result.lineages && ["lineages", "Lineages", lineages],
    result.top.some(({ node }) => /[./]/.test(node)) && ["totals", "Totals", groups],
    isExplained && isCrawl && ["losses", "Lost rank", losses],
    ["change", "Try a change", whatIf],
  ].filter(Boolean);

  const [errors, panel] = [h("div"), h("div.stack", { tabindex: -1 })];
  const links = tabs.map(([, title]) => h("a", title));
  const vectors = select(
    {
      "aria-label": "Scores shown",
      hidden: result.vectors.length < 2,
      onchange: () => {
        remember({ vector: vectors.value });
        show();
      },
    },
    result.vectors.map((name) => [name, capital(name)]),
    parameter("vector"),
  );
  const nodeLink = (node) => {
    const text = nodeText(node, site);
    return isExplained ? link(h("a", text), { node, inlinks: null }) : text;
  };

  let leavingTab;
  function show() {
    leavingTab?.abort();
    leavingTab = new AbortController();
    const node = isExplained && parameter("node");
    const current = Math.max(
      0,
      tabs.findIndex(([name]) => name === parameter("tab")),
    );
    links.forEach((anchor, index) => (anchor.ariaCurrent = index === current ? "page" : null));
    const vector = vectors.value;
    const context = {
      job,
      graph,
      vector,
      isExplained,
      signal: AbortSignal.any([signal, leavingTab.signal]),
      nodeLink,
      noun: origin || isCrawl ? "page" : "node",
      /** On a site, "/blog" will do for its whole URL. */
      inFull: (text) => (origin && text.startsWith("/") ? origin + text : text),
      read: (route, query) => get(`/jobs/${job.id}/${route}`, { vector, ...query }),
    };
    const back = () => link(h("a", `← Back to ${tabs[current][1].toLowerCase()}`), { node: null });
    fill(panel, node ? [h("p", back()), explanation(node, context)] : tabs[current][2](context));
  }

  const onAddress = () => {
    if (signal.aborted) return;
    const hadFocus = panel.contains(document.activeElement);
    show();
    if (!hadFocus) return;
    panel.focus({ preventScroll: true });
    if (element.getBoundingClientRect().top < 0) element.scrollIntoView();
  };
  addEventListener("hashchange", onAddress, { signal });
  links.forEach((anchor, index) => link(anchor, { tab: tabs[index][0], node: null }));
  show();

  const save = action("Download CSV", errors, async () => {
    await get(`/jobs/${job.id}`); // a download that fails does not say why
    const name = `${graphName(graph).replace(/(\.\w{1,7})+$/, "")}-${request.kind}.csv`;
    return download(`/jobs/${job.id}/scores.csv`, { vector: vectors.value }, name);
  });
  const element = h(
    "section.card.stack.results",
    h("div.tabs", h("nav", { "aria-label": "Results" }, links), h("div.row", vectors, save)),
    errors,
    panel,
  );
  return element;
}

/** Filters change the address in place, so a link works out its own when it is used. */
function link(anchor, changes) {
  const point = () => anchor.setAttribute("href", addressWith(changes));
  for (const type of ["pointerdown", "focus", "click"]) anchor.addEventListener(type, point);
  point();
  return anchor;
}
