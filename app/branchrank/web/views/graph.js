// One graph: its import, its report, and the jobs that can be run on it.

import { graphAddress } from "../lib/address.js";
import { get, poll, removeGraph } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { action, more } from "../lib/forms.js";
import { badge, card, failure, heading, notice } from "../lib/widgets.js";
import { graphName, graphSize, when } from "../lib/words.js";
import { importForm, inFormWords } from "./import-form.js";
import { jobForm } from "./job-form.js";
import { jobList } from "./job-list.js";
import { report } from "./report.js";

export async function graphView({ id, signal }) {
  const read = () => get(`/graphs/${id}`, { wait: 0.3 });
  const [errors, top, body] = [h("div"), h("div"), h("div.stack")];
  const show = (graph) => {
    fill(errors);
    fill(top, graphHeading(graph, errors));
    fill(body, BODIES[graph.status](graph, signal));
    return graph.status !== "importing";
  };
  const graph = await read();
  if (!signal.aborted) document.title = `${graphName(graph)} · Branchrank`;
  if (!show(graph)) {
    const step = async () => {
      const graph = await read();
      if (graph.status !== "importing") return show(graph);
      fill(errors);
      fill(body, importing(graph));
    };
    poll(step, { onError: (error) => fill(errors, failure(error)), signal });
  }
  return [top, errors, body];
}

function graphHeading(graph, errors) {
  const isReady = graph.status === "ready";
  const size = isReady && [
    ...graphSize(graph),
    graph.directed ? "directed" : "undirected",
    graph.weighted && "weighted",
  ];
  const deleteGraph = async () => {
    if (!confirm(`Delete ${graphName(graph)} and all its jobs?`)) return;
    await removeGraph(graph.id);
    location.replace("#/");
  };
  return heading({
    trail: [],
    title: graphName(graph),
    beside: !isReady && badge(graph.status),
    below: [size, when(graph.created_at)].flat().filter(Boolean).join(" · "),
    actions: action("Delete", errors, deleteGraph),
  });
}

function importing({ progress }) {
  return card(
    progress ? "Reading the file" : "Waiting for a worker",
    h("progress", { value: progress?.fraction, "aria-label": "Import" }),
    h("p.muted", progress?.message ?? "You can leave this page. The import goes on."),
  );
}

function failed(graph, signal) {
  const { detail, cause = detail, advice = [] } = graph.error;
  const hasGuess = advice.length > 0;
  return [
    notice(
      hasGuess ? "warning" : "bad",
      hasGuess ? "Check how to read this file" : "The file could not be read",
      h("p", inFormWords({ cause, advice })),
      h(
        "p",
        hasGuess
          ? "A guess is filled in below. Check it, then read the file again."
          : "Say below how to read it, or correct the file and choose it again.",
      ),
    ),
    card("How should it be read?", importForm(graph, signal)),
  ];
}

function ready(graph, signal) {
  const origin = () =>
    graph.parent_id
      ? [
          "This is an edited copy of ",
          h("a", { href: graphAddress(graph.parent_id) }, "a graph"),
          ".",
        ]
      : "This graph was sent by a program.";
  const source = graph.report
    ? [report(graph.report), more("Read the file differently", importForm(graph, signal))]
    : h("p.muted", origin());
  return h(
    "div.columns",
    h("div.stack", card("Run a job", jobForm(graph)), card("Jobs", jobList(graph.id))),
    card("Import report", source),
  );
}

const BODIES = { importing, failed, ready };
