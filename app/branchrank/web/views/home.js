// The first view: a place to drop a file, and the earlier graphs and jobs.

import { graphAddress } from "../lib/address.js";
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action } from "../lib/forms.js";
import { badge, card, empty, failure, paged, table } from "../lib/widgets.js";
import { count, graphName, when } from "../lib/words.js";
import { jobList } from "./job-list.js";
import { importFiles } from "./upload.js";

export function homeView({ signal }) {
  return [
    h(
      "header.hero",
      h("h1", "See which pages your links favour"),
      h("p.muted", "PageRank for a crawl export or any list of links, with a proven error bound."),
    ),
    dropZone(signal),
    h("div.columns", card("Graphs", graphList()), card("Jobs", jobList())),
  ];
}

function dropZone(signal) {
  const status = h("div.status");
  const send = async (files) => {
    try {
      const graph = files.length && (await importFiles({ files: [...files] }, status, signal));
      if (graph) location.hash = graphAddress(graph.id);
    } catch (error) {
      fill(status, failure(error));
    }
  };
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => {
      send(picker.files);
      picker.value = ""; // so that the same file can be chosen again
    },
  });
  const zone = h(
    "section.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        zone.classList.remove("over");
        send(event.dataTransfer.files);
      },
    },
    h("h2", "Drop a file here"),
    h(
      "p.muted",
      "Screaming Frog, Ahrefs or advertools exports, CSV, Excel, Parquet, GraphML and more. " +
        "Packed files are fine.",
    ),
    h(
      "div.row",
      h("button.primary", { onclick: () => picker.click() }, "Choose a file"),
      action("Try the example", status, async () => send([await example()])),
    ),
    picker,
    status,
  );
  return zone;
}

async function example() {
  await get("/graphs", { limit: 0 }); // says so in plain words if the server has stopped
  const response = await fetch("static/example-shop.csv");
  return new File([await response.blob()], "example-shop.csv");
}

function graphList() {
  const link = (graph) => h("a", { href: graphAddress(graph.id) }, graphName(graph));
  const columns = [
    ["Name", (graph) => [link(graph), h("small", when(graph.created_at))], "wide"],
    ["Links", (graph) => graph.edges != null && count(graph.edges), "number extra"],
    [
      "Nodes",
      (graph) => (graph.status === "ready" ? count(graph.nodes) : badge(graph.status)),
      "number",
    ],
  ];
  return paged({
    name: "graphs",
    size: 8,
    load: (page) => get("/graphs", page),
    show: ({ items }) =>
      items.length ? table(columns, items) : empty("No graphs yet. Drop a file above."),
  });
}
