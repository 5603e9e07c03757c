// Earlier jobs: those of one graph, or all of them.

import { jobAddress } from "../../lib/address.js";
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { paged } from "../../lib/paged.js";
import { badge, empty, table } from "../../lib/widgets.js";
import { graphName, jobSettings, kindName, when } from "../../lib/words.js";
import { graphOrigin } from "../import/report.js";

const jobLink = (job, text) => h("a", { href: jobAddress(job.id) }, text);

export const jobTitle = ({ request }, graph) =>
  kindName(request.kind) + (graph ? ` of ${graphName(graph)}` : "");

/** `link(job, text)` says where a row leads. */
export function jobList({ graphId, link = jobLink } = {}) {
  const title = (job) => [
    link(job, jobTitle(job, job.graph)),
    h("small", jobSettings(job.request)),
    job.graph && h("small", graphOrigin(job.graph)),
  ];
  const columns = [
    ["Job", title, "wide"],
    [
      "Status",
      (job) => [badge(job.status), graphId && h("small.extra", when(job.created_at))],
      "number",
    ],
  ];
  return paged({
    name: "jobs",
    size: 8,
    load: async (page) => {
      const jobs = await get("/jobs", { ...page, graph_id: graphId });
      return graphId ? jobs : { ...jobs, items: await withGraphs(jobs.items) };
    },
    isChanging: (job) => !job.finished_at,
    show: ({ items }) => (items.length ? table(columns, items) : empty("No jobs have run yet.")),
  });
}

async function withGraphs(jobs) {
  const ids = [...new Set(jobs.map((job) => job.graph_id))];
  const graphs = await Promise.all(ids.map((id) => get(`/graphs/${id}`)));
  return jobs.map((job) => ({ ...job, graph: graphs[ids.indexOf(job.graph_id)] }));
}
