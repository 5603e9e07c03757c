// Curves on a logarithmic scale. Zero has no place on one, so it gets a line of its own below.

import { fill, h, svg } from "./dom.js";

const MARGIN = { top: 10, right: 18, bottom: 24, left: 44 };
const ZERO_GAP = 22;
const FEWEST_DECADES = 3;
const DOTTED_UP_TO = 40;

/** `draw({ curves, goal, xText, emptyText })`, where a curve has `points` of [x, y] and a `color`. */
export function logChart() {
  const element = h("div.chart");
  let shown;
  const redraw = () => shown && fill(element, picture(shown, element));
  new ResizeObserver(redraw).observe(element);
  element.draw = (content) => {
    shown = content;
    redraw();
  };
  return element;
}

function picture({ curves, goal, xText, emptyText }, { clientWidth: width, clientHeight: height }) {
  const points = curves.flatMap((curve) => curve.points);
  if (!points.length) return h("p.empty", emptyText);
  const right = width - MARGIN.right;
  const x = linearAxis(Math.max(...points.map(([x]) => x)), right, xText);
  const y = logAxis([...points.map(([, y]) => y), ...(goal ? [goal] : [])], height - MARGIN.bottom);
  const across = (selector, at) => svg(selector, { x1: MARGIN.left, x2: right, y1: at, y2: at });
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": "Convergence on a log scale" },
    y.ticks.map(([at, text]) => [
      across("line.grid", at),
      svg("text.y", { x: MARGIN.left - 8, y: at }, text),
    ]),
    x.ticks.map(([at, text]) => svg("text.x", { x: at, y: height - 4 }, text)),
    goal && [
      across("line.goal", y.place(goal)),
      svg("text", { x: MARGIN.left + 4, y: y.place(goal) - 5 }, "tolerance"),
    ],
    curves.toReversed().map((curve) => line(curve, x, y)),
  );
}

function line({ points, color, title }, x, y) {
  if (!points.length) return null;
  const placed = points.map(([across, up]) => [x.place(across), y.place(up)]);
  const dot = (selector, [cx, cy], r) => svg(selector, { cx, cy, r });
  return svg(
    `g.curve.color-${color}`,
    svg("title", title),
    svg("polyline", { points: placed.map((point) => point.map((at) => at.toFixed(1))).join(" ") }),
    placed.length <= DOTTED_UP_TO && placed.map((point) => dot("circle", point, 2)),
    dot("circle.end", placed.at(-1), 5),
  );
}

function linearAxis(largest, right, text) {
  const room = right - MARGIN.left;
  const end = largest || 1;
  const rough = end / Math.max(2, room / 90);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const place = (value) => MARGIN.left + (room * value) / end;
  const values = Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
  return { place, ticks: values.map((value) => [place(value), text(value)]) };
}

function logAxis(values, floor) {
  const exponents = values.filter((value) => value > 0).map(Math.log10);
  const hasZero = exponents.length < values.length;
  const high = exponents.length ? Math.ceil(Math.max(...exponents)) : 0;
  const least = Math.min(high - FEWEST_DECADES, ...exponents);
  const step = Math.ceil((high - least) / 6);
  const steps = Math.ceil((high - least) / step);
  const room = floor - MARGIN.top - (hasZero ? ZERO_GAP : 0);
  const placeExponent = (exponent) => MARGIN.top + (room * (high - exponent)) / (steps * step);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => high - index * step).map(
    (exponent) => [placeExponent(exponent), exponent ? `1e${exponent}` : "1"],
  );
  return {
    place: (value) => (value > 0 ? placeExponent(Math.log10(value)) : floor),
    ticks: hasZero ? [...ticks, [floor, "0"]] : ticks,
  };
}
