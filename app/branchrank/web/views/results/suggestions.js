// The links that would lift a node the most. Each can be tried or kept.

import { post } from "../../lib/api.js";
import { control, grid } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { action, more } from "../../lib/forms.js";
import { paged, pagesOf } from "../../lib/paged.js";
import { requestForm } from "../../lib/request-form.js";
import { bodyFields } from "../../lib/schema.js";
import { empty, region, table, viewLink } from "../../lib/widgets.js";
import { percent, score } from "../../lib/words.js";
import { NO_CHANGE, keepChange } from "./edits.js";

export function suggestions(node, context) {
  const { job, vector } = context;
  const ask = async (request) => {
    const found = await post(
      `/jobs/${job.id}/suggestions`,
      { lift: [node], ...request },
      { vector },
    );
    return list(found, request, context);
  };
  const outcome = h(
    "div",
    region(() => ask({})),
  );
  const settings = async () => {
    const fields = await bodyFields("SuggestionRequest");
    const controls = fields
      .filter(({ name }) => name !== "unknown_seeds")
      .map((field) => control(field, field.name === "lift" ? [node] : null));
    const submit = async (request) => fill(outcome, await ask(request));
    return requestForm({ controls, submit, buttonText: "Find links" }, grid(controls));
  };
  return [outcome, more("Look for other links", region(settings))];
}

function list({ before, items }, { action: edit = "add", together }, context) {
  const { nodeLink, fileName, noun } = context;
  if (!items.length) return empty(`No link was found that would lift this ${noun}.`);
  const errors = h("div");
  const link = (row) => [
    nodeLink(row.source),
    h("small", edit === "add" ? "to " : "without its link to ", nodeLink(row.target)),
  ];
  const gain = (row) => [
    h("span.good", `+${before > 0 ? percent(row.gain / before) : score(row.gain)}`),
    h("small", `to ${score(row.after)}`),
  ];
  const buttons = (row) => {
    const { source, target } = row;
    const change = { ...NO_CHANGE, edit, source, target };
    const assumed = together ? items.slice(0, items.indexOf(row)) : [];
    const tryOut = viewLink({ ...change, tab: "change", node: null }, "Try");
    tryOut.className = "button";
    const keep = () => keepChange(change, context, assumed);
    return h(
      "span.buttons",
      tryOut,
      action(assumed.length ? "Keep with those above" : "Keep", errors, keep),
    );
  };
  const columns = [
    [edit === "add" ? "Add a link on" : "Remove a link on", link, "wide"],
    ["Gain", gain, "number"],
    ["Change", buttons],
  ];
  const show = (page) => table(columns, page.items);
  const file = () => fileName("suggestions");
  return h(
    "div.stack",
    errors,
    paged({ name: "lifts", size: 10, load: pagesOf(items), file, show }),
  );
}
