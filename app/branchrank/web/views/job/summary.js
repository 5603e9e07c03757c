// How a job ran: a few figures and sentences, its settings, and its convergence.

import { fill, h } from "../../lib/dom.js";
import { more } from "../../lib/forms.js";
import { labelOf, valueText } from "../../lib/labels.js";
import { weightEntries, weightsText } from "../../lib/weights.js";
import { facts, figures } from "../../lib/widgets.js";
import { bound, count, duration, plural, score, threeDigits, when } from "../../lib/words.js";
import { convergence, converges } from "./convergence.js";
import { seedsOf } from "./draft.js";

const SEEDS_NAMED = 3;
const PHASES = {
  starting: "Starting.",
  compiling: "Compiling for this machine, which happens once.",
  loading: "Loading the graph.",
  solving: "Solving.",
  storing: "Storing the scores.",
};
const PLACES = { memory: "in memory", disk: "from disk", cluster: "on the cluster" };

/** It has `update(job)`. */
export function run({ job, signal }) {
  const outcome = h("div.stack");
  const update = (job) => fill(outcome, state(job), timing(job));
  update(job);
  const element = h(
    "div.stack",
    h("div.run", outcome, converges(job) && convergence(job, signal)),
    more("All settings", facts(...settings(job.request))),
  );
  return Object.assign(element, { update });
}

export function seedsInBrief(request) {
  const labels = weightEntries(seedsOf(request) ?? []).map(([label]) => label);
  const title = request.targets ? "Targets" : "Seeds";
  const rest = labels.length > SEEDS_NAMED ? ` and ${count(labels.length - SEEDS_NAMED)} more` : "";
  return (
    labels.length > 0 &&
    h("span.seeds", `${title}: ${labels.slice(0, SEEDS_NAMED).join(", ")}${rest}`)
  );
}

/** Every field of the request under the form's label. */
function settings({ kind, graph_id, schedule, batch, ...fields }) {
  const text = (value) =>
    typeof value === "object" ? h("pre", { tabindex: 0 }, weightsText(value)) : valueText(value);
  const rows = (values, label) =>
    Object.entries(values ?? {})
      .filter(([, value]) => value != null && value.length !== 0)
      .map(([name, value]) => [label(name), text(value)]);
  return [
    ...rows(fields, labelOf),
    ...rows(schedule, (name) => labelOf(`schedule.${name}`)),
    ...(batch ?? []).flatMap(({ name, ...item }) =>
      rows(item, (field) => `${name}: ${labelOf(field)}`),
    ),
  ];
}

function state(job) {
  if (job.result) return [h("h2", "Result"), resultFigures(job), remarks(job)];
  if (job.finished_at) return [h("h2", "Result"), h("p.muted", "This job left no scores.")];
  const { phase, iteration, error_bound } = job.progress ?? {};
  const waiting = "Waiting for a free worker. If this lasts, check that one is running.";
  return [
    h("h2", "Progress"),
    figures(
      ["Iteration", count(iteration ?? 0)],
      ["Error bound", error_bound == null ? "not yet" : bound(error_bound)],
    ),
    h("p.muted", job.status === "queued" ? waiting : PHASES[phase]),
  ];
}

function timing({ request, result, created_at }) {
  const total = result && Object.values(result.seconds).reduce((sum, part) => sum + part);
  return facts(
    ["Started", when(created_at)],
    ["Tolerance", request.steps == null && request.tolerance?.toExponential()],
    ["Ran", result && PLACES[result.placement]],
    ["Whole job", result && duration(total)],
  );
}

function resultFigures({ request, result }) {
  const isSample = request.kind === "simulation";
  return figures(
    ["Error bound", !isSample && bound(result.error_bound)],
    ["Particles", isSample && count(request.particles)],
    [isSample ? "Generations" : "Iterations", count(result.iterations)],
    ["Solved in", duration(result.seconds.solve)],
    ["Closed classes", result.closed_classes != null && count(result.closed_classes)],
    ["Transient states", result.transient_states != null && count(result.transient_states)],
    ["Residual", result.residual != null && bound(result.residual)],
    ["Samples", result.samples != null && count(result.samples)],
    ["Attenuation", result.attenuation != null && score(result.attenuation)],
    ["Stable states", result.stable_states],
  );
}

function remarks({ request, result }) {
  const periods = [...new Set(result.periods)].filter((period) => period > 1);
  const where =
    request.fixed || request.targets ? "Each value is" : "Taken together, the scores are";
  const goal = request.targets ? "target" : "fixed value";
  const places = Math.floor(-Math.log10(2 * result.error_bound));
  const sentences = [
    request.kind === "simulation" &&
      "A sample has no proven bound. Each frequency comes with its standard error instead.",
    result.error_bound != null &&
      `${where} proven to be within ${bound(result.error_bound)} of the exact answer` +
        (places > 1 && places < 16 ? `, which is ${places} decimal places.` : "."),
    result.unique === true && "There is one closed class, so the start does not matter.",
    result.unique === false && "With several closed classes, the answer depends on the start.",
    periods.length > 0 &&
      `The chain cycles with period ${periods.join(", ")}, so the scores are averages over time.`,
    result.expected_steps != null &&
      `The mean number of steps to reach a closed class is ${threeDigits(result.expected_steps)}.`,
    result.unreached_nodes > 0 &&
      `No path leads from ${plural(result.unreached_nodes, "node")} to a ${goal}, so they get 0.`,
    result.continuous && "The weights were taken as rates.",
    result.stable_states === 2 &&
      "Even and odd generations settle on different states, so each row has two vectors.",
    result.distance_from_pagerank != null &&
      `The largest distance from PageRank is ${score(result.distance_from_pagerank)}.`,
    result.ignored_seeds.length > 0 &&
      `Unknown seeds were left out: ${result.ignored_seeds.join(", ")}.`,
  ];
  return h("p.muted", sentences.filter(Boolean).join(" "));
}
