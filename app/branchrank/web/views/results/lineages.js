// A few of a simulation's lines of descent.

import { h } from "../../lib/dom.js";
import { nodeText } from "../../lib/widgets.js";

export function lineages({ job }) {
  const birth = ({ branching, node }) =>
    h(`li.${branching}`, branching !== "offspring" && h("em", `${branching} `), nodeText(node));
  return [
    h("p.muted", "An offspring follows a link from its parent. An immigrant starts afresh."),
    job.result.lineages.map((line, index) => [
      h("h2", `Line ${index + 1}`),
      h("ol.chips", line.map(birth)),
    ]),
  ];
}
