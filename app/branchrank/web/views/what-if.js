// Adds or removes a link in a copy of the graph, runs the job again, and compares the two.

import { jobAddress, parameter, remember } from "../lib/address.js";
import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkbox, field, form, select } from "../lib/forms.js";
import { empty, notice, region, table } from "../lib/widgets.js";
import { capital, count, graphName, percent, plural, score } from "../lib/words.js";
import { asName } from "./upload.js";

const EDITS = { add: "Add a link", remove: "Remove a link" };

export function whatIf(context) {
  const { job, graph, noun, inFull } = context;
  const outcome = h("div");
  const compareWith = (id) => fill(outcome, id && region(() => comparison(id, context)));

  const submit = async (values) => {
    const [source, target] = [values.source, values.target].map((text) => inFull(text.trim()));
    const link = values.menu ? { source_prefix: source, target } : [source, target];
    const name = asName(`${graphName(graph)} (edited)`);
    const edited = await post(`/graphs/${graph.id}/edits`, { [values.edit]: [link], name });
    const start = job.request.warm_start && { warm_start: job.id }; // its own may be gone
    const again = await post("/jobs", { ...job.request, ...start, graph_id: edited.id });
    if (!outcome.isConnected) return;
    remember({ menu: null, ...values, after: again.id });
    compareWith(again.id);
  };
  compareWith(parameter("after")?.match(/^\w+$/)?.[0]);
  return [
    h("p.muted", "The change is made in a copy of the graph. This one stays as it is."),
    form(
      submit,
      "See who moves",
      h(
        "div.fields",
        field("Change", select({ name: "edit" }, Object.entries(EDITS), parameter("edit"))),
        nodeField("source", "From", context),
        nodeField("target", "To", context),
      ),
      checkbox(`From every ${noun} that starts this way, like a menu`, {
        name: "menu",
        checked: Boolean(parameter("menu")),
      }),
    ),
    outcome,
  ];
}

/** Suggests the best nodes that contain what has been typed. */
function nodeField(name, label, { job, read }) {
  const options = (rows) => rows.map((row) => h("option", { value: row.node }));
  const suggestions = h("datalist", { id: `${name}-nodes` }, options(job.result.top));
  const oninput = async () => {
    const typed = input.value;
    const found = await read("scores", { contains: typed, limit: 10 }).catch(() => null);
    if (found && typed === input.value) fill(suggestions, options(found.items));
  };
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

async function comparison(id, context) {
  const { read, vector, noun, signal } = context;
  let after;
  do after = await get(`/jobs/${id}`, { wait: 1 });
  while (!after.finished_at && !signal.aborted);
  if (after.error) throw new Error(after.error.detail);
  const found = await read(`compare/${id}`, { other_vector: vector, top: 10 });
  // A move within the error bounds may be no move at all.
  const real = (rows) => rows.filter((row) => row.certain || found.error_bound == null);
  return [
    found.added_nodes > 0 &&
      notice(
        "warning",
        `This change created ${plural(found.added_nodes, `new ${noun}`)}`,
        h("p", "If you meant one that exists, check its spelling."),
      ),
    h(
      "p.outcome",
      `The scores change by ${score(found.l1_distance)} in all. `,
      h("a", { href: jobAddress(id) }, "Open the changed ranking"),
      " to try more on top of this.",
    ),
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
