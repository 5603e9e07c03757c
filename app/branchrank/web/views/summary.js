// A job in a few figures and sentences.

import { h } from "../lib/dom.js";
import { facts, figures } from "../lib/widgets.js";
import { bound, count, duration, graphSize, plural, score, threeDigits } from "../lib/words.js";

const PHASES = {
  starting: "Starting.",
  compiling: "Compiling for this machine, which happens once.",
  loading: "Loading the graph.",
  solving: "Solving.",
  storing: "Storing the scores.",
};
const PLACES = { memory: "in memory", disk: "from disk", cluster: "on the cluster" };

export const summary = (job, graph) => [state(job), circumstances(job, graph)];

function state(job) {
  if (job.result) return [h("h2", "Result"), resultFigures(job), findings(job)];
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

function circumstances({ request, result }, graph) {
  const total = result && Object.values(result.seconds).reduce((sum, part) => sum + part);
  return facts(
    ["Graph", graphSize(graph).join(", ")],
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
    ["Stable states", result.stable_states],
  );
}

function findings({ request, result }) {
  const periods = [...new Set(result.periods)].filter((period) => period > 1);
  const where = request.fixed ? "Each value is" : "Taken together, the scores are";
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
      `No fixed value reaches ${plural(result.unreached_nodes, "node")}, left at 0.`,
    result.stable_states === 2 &&
      "Even and odd generations settle on different states, so each row has two vectors.",
    result.distance_from_pagerank != null &&
      `The largest distance from PageRank is ${score(result.distance_from_pagerank)}.`,
    result.ignored_seeds.length > 0 &&
      `Unknown seeds were left out: ${result.ignored_seeds.join(", ")}.`,
  ];
  return h("p.muted", sentences.filter(Boolean).join(" "));
}
