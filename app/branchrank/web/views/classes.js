// A chain's closed classes.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { nodeText, paged, table } from "../lib/widgets.js";
import { count, percent } from "../lib/words.js";

const STATES = 6;

export function classes({ job }) {
  const states = ({ distribution, size }) => {
    const largest = Object.entries(distribution).sort(([, a], [, b]) => b - a);
    return h(
      "ul.chips",
      largest.map(([node, share]) => h("li", nodeText(node), " ", h("span.muted", percent(share)))),
      size > largest.length && h("li.muted", `${count(size - largest.length)} more`),
    );
  };
  const columns = [
    ["States, by their share of the class", states, "wide"],
    ["Size", (row) => count(row.size), "number"],
    ["Period", (row) => count(row.period), "number"],
    ["Mass", (row) => percent(row.mass), "number"],
  ];
  return [
    h("p.muted", "A chain never leaves a closed class. Mass is the chance of ending up in it."),
    paged({
      name: "classes",
      load: (page) => get(`/jobs/${job.id}/classes`, { ...page, states: STATES }),
      show: ({ items }) => table(columns, items),
    }),
  ];
}
