// One job: its progress, its convergence, and at last its results.

import { graphAddress } from "../lib/address.js";
import { get, post, remove } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/forms.js";
import { followJob } from "../lib/trace.js";
import { badge, failure, heading, notice } from "../lib/widgets.js";
import { KIND_NAMES, capital, graphName, jobSettings, when } from "../lib/words.js";
import { convergence } from "./convergence.js";
import { results } from "./results.js";
import { summary } from "./summary.js";

export async function jobView({ id, signal }) {
  const job = await get(`/jobs/${id}`, { wait: 0.15 });
  const graph = await get(`/graphs/${job.graph_id}`);
  const title = KIND_NAMES[job.request.kind];
  if (!signal.aborted) document.title = `${title} of ${graphName(graph)} · Branchrank`;

  const [errors, outage, ending, found] = [h("div"), h("div"), h("div"), h("div")];
  const status = h("span", { role: "status" });
  const facts = h("section.card.stack");
  const cancel = action("Cancel", errors, () => post(`/jobs/${id}/cancel`));
  const deleteJob = action("Delete", errors, async () => {
    if (!confirm("Delete this job and its results?")) return;
    await remove(`/jobs/${id}`);
    location.replace(graphAddress(graph.id));
  });
  const curves = job.request.kind !== "simulation" && convergence(job, signal);

  let shownStatus;
  const show = (job) => {
    fill(outage);
    fill(facts, summary(job, graph));
    if (job.status === shownStatus) return;
    shownStatus = job.status;
    fill(status, badge(job.status));
    cancel.hidden = Boolean(job.finished_at);
    deleteJob.hidden = !job.finished_at;
    fill(ending, ENDINGS[job.status]?.(job));
    fill(found, job.result && results(job, graph, signal));
  };
  show(job);
  followJob(id, {
    onUpdate: (job, rows) => {
      show(job);
      if (curves) curves.update(job, rows);
    },
    onError: (error) => fill(outage, failure(error)),
    signal,
  });

  const top = heading({
    trail: [[graphName(graph), graphAddress(graph.id)]],
    title,
    beside: status,
    below: `${capital(jobSettings(job.request))} · ${when(job.created_at)}`,
    actions: [cancel, deleteJob, h("a.button", { href: newJobAddress(job) }, "New job")],
  });
  return [top, errors, outage, ending, h("div.overview", facts, curves), found];
}

const newJobAddress = (job) => `${graphAddress(job.graph_id)}?kind=${job.request.kind}`;

const runAgain = (job, advice) =>
  h("p", h("a", { href: newJobAddress(job) }, "Start a new job"), ` ${advice}`);

const ENDINGS = {
  failed: (job) =>
    notice(
      "bad",
      "The job failed",
      h("p", job.error.detail),
      runAgain(job, "once that is mended. If it fails again, look in the server’s log."),
    ),
  unconverged: (job) =>
    notice(
      "warning",
      "The job stopped short of its tolerance",
      h("p", job.result.reason),
      runAgain(job, "with more iterations, or use these scores with their error bound."),
    ),
  cancelled: (job) => notice("warning", "The job was cancelled", runAgain(job, "to get scores.")),
};
