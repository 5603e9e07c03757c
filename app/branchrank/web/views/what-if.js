// Adds or removes a link in a copy of the graph, runs the job again, and compares the two.

import { jobAddress, parameter, remember } from "../lib/address.js";
import { get, post, removeGraph } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, afterTyping, checkbox, field, form, select } from "../lib/forms.js";
import { empty, notice, region, table } from "../lib/widgets.js";
import { capital, count, graphName, percent, plural, score } from "../lib/words.js";
import { asName } from "./upload.js";

const EDITS = { add: "Add a link", remove: "Remove a link" };

/** The last comparison, so that a look at another tab does not run it again. */
let last = {};

export function whatIf(context) {
  const outcome = h("div");
  const tryOut = (change) => {
    const compared = async () => report(await comparison(change, context), change, context);
    fill(outcome, region(compared));
  };
  const submit = async (values) => {
    const change = changeOf((name) => values[name]);
    fill(outcome, empty("Ranking the changed graph…"));
    await comparison(change, context).finally(() => fill(outcome));
    if (context.signal.aborted) return;
    remember(change);
    tryOut(change);
  };
  const asked = changeOf(parameter);
  if (asked.source && asked.target) tryOut(asked);
  return [
    h("p.muted", "Your graph stays as it is, and nothing is saved unless you keep the change."),
    form(
      submit,
      "See who moves",
      h(
        "div.fields",
        field("Change", select({ name: "edit" }, Object.entries(EDITS), asked.edit)),
        nodeField("source", "From", context),
        nodeField("target", "To", context),
      ),
      checkbox(`From every ${context.noun} that starts this way, like a menu`, {
        name: "menu",
        checked: Boolean(asked.menu),
      }),
    ),
    outcome,
  ];
}

const changeOf = (valueOf) => ({
  edit: valueOf("edit") === "remove" ? "remove" : "add",
  source: valueOf("source")?.trim(),
  target: valueOf("target")?.trim(),
  menu: valueOf("menu") ?? null,
});

function editedGraph({ edit, source, target, menu }, { graph, inFull }) {
  const [from, to] = [source, target].map(inFull);
  const link = menu ? { source_prefix: from, target: to } : [from, to];
  const summary = `${edit === "add" ? "with" : "without"} ${source}${menu ? "…" : ""} → ${target}`;
  // A name cannot hold a slash, so one that looks like it stands in.
  const name = asName(`${graphName(graph)} ${summary.replaceAll("/", "\u2215")}`);
  return post(`/graphs/${graph.id}/edits`, { [edit]: [link], name });
}

function runAgain(job, graph) {
  const start = job.request.warm_start && { warm_start: job.id }; // its own may be gone
  return post("/jobs", { ...job.request, ...start, graph_id: graph.id });
}

/** Deletes the copy and its job afterwards, even if the tab is closed meanwhile. */
async function comparison(change, context) {
  const { job, read, vector, signal } = context;
  const key = JSON.stringify([job.id, vector, change]);
  if (last.key === key) return last.found;
  const copy = await editedGraph(change, context);
  const discard = () => removeGraph(copy.id).catch(() => {}); // it stays listed, to delete by hand
  addEventListener("pagehide", discard);
  try {
    let after = await runAgain(job, copy);
    while (!after.finished_at) {
      signal.throwIfAborted();
      after = await get(`/jobs/${after.id}`, { wait: 1 });
    }
    if (after.error) throw new Error(after.error.detail);
    last = { key, found: await read(`compare/${after.id}`, { other_vector: vector, top: 10 }) };
    return last.found;
  } finally {
    removeEventListener("pagehide", discard);
    await discard();
  }
}

/** Suggests the best nodes that contain what has been typed. */
function nodeField(name, label, { job, read }) {
  const options = (rows) => rows.map((row) => h("option", { value: row.node }));
  const suggestions = h("datalist", { id: `${name}-nodes` }, options(job.result.top));
  const oninput = afterTyping(async () => {
    const typed = input.value;
    const found = await read("scores", { contains: typed, limit: 10 }).catch(() => null);
    if (found && typed === input.value) fill(suggestions, options(found.items));
  });
  const input = h("input", {
    name,
    value: parameter(name),
    list: suggestions.id,
    required: true,
    autocomplete: "off",
    oninput,
  });
  return [field(label, input), suggestions];
}

function report(found, change, context) {
  const errors = h("div");
  const keep = async () => {
    const kept = await runAgain(context.job, await editedGraph(change, context));
    location.hash = jobAddress(kept.id);
  };
  // A move within the error bounds may be no move at all.
  const real = (rows) => rows.filter((row) => row.certain || found.error_bound == null);
  return [
    found.added_nodes > 0 &&
      notice(
        "warning",
        `This change created ${plural(found.added_nodes, `new ${context.noun}`)}`,
        h("p", "If you meant one that exists, check its spelling."),
      ),
    h(
      "div.row.spread.outcome",
      h("p", { role: "status" }, `The scores change by ${score(found.l1_distance)} in all.`),
      action("Keep as a new graph", errors, keep),
    ),
    errors,
    h(
      "div.columns",
      moves("Rises", real(found.risers), context),
      moves("Falls", real(found.fallers), context),
    ),
  ];
}

function moves(title, rows, { noun, nodeLink }) {
  const place = (rank) => (rank == null ? "–" : count(rank));
  const change = ({ change, score_before: before }) => {
    const size = before > 0 ? percent(Math.abs(change) / before) : score(Math.abs(change));
    return change > 0 ? h("span.good", `+${size}`) : h("span.bad", `−${size}`);
  };
  const columns = [
    [capital(noun), (row) => (row.rank_before == null ? row.node : nodeLink(row.node)), "wide"],
    ["Rank", (row) => `${place(row.rank_before)} → ${place(row.rank_after)}`, "number"],
    ["Score", change, "number"],
  ];
  return h("div.stack", h("h3", title), rows.length ? table(columns, rows) : empty("None."));
}
