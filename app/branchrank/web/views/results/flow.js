// Ribbons that run from the sources of a score into the node, each as wide as what it brings.

import { h, svg } from "../../lib/dom.js";
import { percent } from "../../lib/words.js";

const ROW = 36; // the height of a label in pictures.css
const THICKEST = 28;
const THINNEST = 0.75;

/** `sources` are `{ name, part, isLink }`, and their parts add up to 1. */
export function flowPicture(sources, destination) {
  const height = ROW * sources.length;
  const scale = THICKEST / Math.max(...sources.map(({ part }) => part));
  let end = (height - scale) / 2;
  const ribbon = ({ part, isLink }, index) => {
    const width = Math.max(part * scale, THINNEST);
    const [from, to] = [ROW * (index + 0.5) - width / 2, end];
    end += part * scale;
    const upper = `M0 ${from} C50 ${from} 50 ${to} 100 ${to}`;
    const lower = `v${width} C50 ${to + width} 50 ${from + width} 0 ${from + width}z`;
    return svg(isLink ? "path.by-link" : "path", { d: upper + lower });
  };
  const label = ({ name, part }) => h("li", h("span", name), h("span.muted", percent(part)));
  const frame = { viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none", height };
  return h(
    "figure.flow",
    { "aria-label": "Where the score comes from" },
    h("ul", sources.map(label)),
    svg("svg", { ...frame, "aria-hidden": "true" }, sources.map(ribbon)),
    h("div.destination", { "--height": `${scale}px` }, h("span", destination)),
  );
}
