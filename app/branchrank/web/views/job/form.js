// The form that starts a job. Its kinds and fields are those that the server describes.

import { jobAddress, parameter, remember } from "../../lib/address.js";
import { get, post } from "../../lib/api.js";
import { control, grid, valuesOf } from "../../lib/controls.js";
import { fill, h } from "../../lib/dom.js";
import { more, segments } from "../../lib/forms.js";
import { inPageWords } from "../../lib/labels.js";
import { requestForm } from "../../lib/request-form.js";
import { jobKinds } from "../../lib/schema.js";
import { graphName, kindName, when } from "../../lib/words.js";
import { SEED_FIELDS, draftLike, saveDraft, savedDraft } from "./draft.js";

const IN_FRONT = [
  ...SEED_FIELDS,
  ...["avoid", "damping", "alpha", "attenuation", "samples", "time", "continuous"],
  ...["particles", "generations"],
];
const ALSO_IN_FRONT = { diffusion: ["steps"], forest: ["schedule"] };

export async function jobForm(graph, signal) {
  const like = parameter("like");
  const [kinds, refinements, earlier] = await Promise.all([
    jobKinds(),
    refinementsFor(graph),
    like && get(`/jobs/${like}`).catch(() => null), // it may have been deleted
  ]);
  const draft = earlier ? draftLike(earlier.request) : savedDraft(graph.id);
  if (!signal.aborted) remember({ like: null });
  const content = h("div");

  const choose = (kind) => {
    draft.kind = kind;
    saveDraft(graph.id, draft);
    const fields = kinds[kind].fields.map((field) => ({ ...field, ...refinements[field.name] }));
    fill(content, kindForm(graph, draft, kinds[kind].about, fields));
  };
  choose(Object.hasOwn(kinds, draft.kind) ? draft.kind : "pagerank");
  const choices = Object.keys(kinds).map((kind) => [kind, kindName(kind)]);
  const chooser = { name: "kind", label: "Kind of job", choices, chosen: draft.kind };
  return [segments({ ...chooser, onchange: choose }), content];
}

function kindForm(graph, draft, about, fields) {
  const { kind } = draft;
  const isSeeds = ({ name }) => SEED_FIELDS.includes(name);
  const controls = fields.map((field) =>
    control(field, isSeeds(field) ? draft.seeds : draft.values[kind]?.[field.name]),
  );
  const isInFront = ({ name }) => IN_FRONT.includes(name) || ALSO_IN_FRONT[kind]?.includes(name);
  // The settings that all kinds share come first in the schema, and matter least.
  const further = controls.filter((one) => !isInFront(one)).toReversed();
  const folded = more("More settings", grid(further));
  folded.open = Object.keys(valuesOf(further)).length > 0;

  const keep = () => {
    draft.seeds = controls.find(isSeeds)?.text() ?? draft.seeds;
    draft.values[kind] = valuesOf(controls.filter((one) => !isSeeds(one)));
    saveDraft(graph.id, draft);
  };
  const submit = async (values) => {
    keep();
    const job = await post("/jobs", { ...values, kind, graph_id: graph.id });
    location.hash = jobAddress(job.id);
  };
  const form = requestForm(
    { controls, submit, buttonText: "Run" },
    h("p.muted", inPageWords(about)),
    grid(controls.filter(isInFront)),
    folded,
  );
  form.addEventListener("input", keep);
  return form;
}

/** What the page knows about some fields beyond their schema. */
async function refinementsFor(graph) {
  const [jobs, graphs] = await Promise.all([get("/jobs"), get("/graphs")]);
  const among = (choices, unset, description) => ({ shape: "choice", choices, unset, description });
  const jobText = ({ request, created_at, graph_id }) => {
    const own = graphs.items.find(({ id }) => id === graph_id);
    return [kindName(request.kind), own && graphName(own), when(created_at)]
      .filter(Boolean)
      .join(", ");
  };
  const finished = jobs.items.filter((job) => job.result).map((job) => [job.id, jobText(job)]);
  const peers = graphs.items
    .filter(({ id, nodes }) => nodes === graph.nodes && id !== graph.id)
    .map((peer) => [peer.id, `${graphName(peer)}, ${when(peer.created_at)}`]);
  const columns = graph.report?.metrics.flatMap((file) => file.columns).map((name) => [name, name]);
  return {
    // The API's alpha of 1 has no immigrants, which is seldom what a visitor wants to see.
    alpha: { preset: 0.85 },
    warm_start: among(finished, "No earlier job", "Scores are matched by label. It saves time."),
    mutation_graph_id: among(peers, "This graph", "A graph with the same nodes."),
    personalize_by: columns && among(columns, "No metric", "A column of a table of metrics."),
  };
}
