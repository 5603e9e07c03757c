// Earlier jobs: those of one graph, or all of them.

import { jobAddress } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, empty, paged, table } from "../lib/widgets.js";
import { KIND_NAMES, graphName, jobSettings, when } from "../lib/words.js";

export function jobList(graphId) {
  const title = ({ id, request, graph }) => [
    h("a", { href: jobAddress(id) }, KIND_NAMES[request.kind], graph && ` of ${graphName(graph)}`),
    h("small", jobSettings(request)),
  ];
  const columns = [
    ["Job", title, "wide"],
    ["Status", (job) => [badge(job.status), h("small.extra", when(job.created_at))], "number"],
  ];
  return paged({
    name: "jobs",
    size: 8,
    load: async (page) => {
      const jobs = await get("/jobs", { ...page, graph_id: graphId });
      return graphId ? jobs : { ...jobs, items: await withGraphs(jobs.items) };
    },
    show: ({ items }) => (items.length ? table(columns, items) : empty("No jobs have run yet.")),
  });
}

async function withGraphs(jobs) {
  const ids = [...new Set(jobs.map((job) => job.graph_id))];
  const graphs = await Promise.all(ids.map((id) => get(`/graphs/${id}`)));
  return jobs.map((job) => ({ ...job, graph: graphs[ids.indexOf(job.graph_id)] }));
}
