// Numbers and API values as people read them.

import { weightEntries } from "./weights.js";

const numbers = (options) => new Intl.NumberFormat("en", options).format;

export const count = numbers({});
export const compact = numbers({ notation: "compact", maximumSignificantDigits: 3 });
const fourDigits = numbers({ minimumSignificantDigits: 4, maximumSignificantDigits: 4 });
export const threeDigits = numbers({ maximumSignificantDigits: 3 });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const plural = (n, one, many = `${one}s`) => `${count(n)} ${n === 1 ? one : many}`;
export const when = (time) => dates.format(new Date(time));
export const megabytes = (bytes) => `${threeDigits(bytes / 1e6)} MB`;

export function score(value) {
  if (value == null) return "–";
  if (value === 0) return "0";
  return Math.abs(value) < 1e-5 ? value.toExponential(3) : fourDigits(value);
}

export function percent(share) {
  if (share !== 0 && Math.abs(share) < 1e-5) return "<0.001%";
  return `${threeDigits(100 * share)}%`;
}

/** Rounded up, so that what is shown is still a bound. */
export function bound(value) {
  if (value == null) return "none";
  if (value === 0) return "0";
  const nearest = value.toExponential(1);
  const lastDigit = 10 ** (Number(nearest.split("e")[1]) - 1);
  return Number(nearest) >= value ? nearest : (Number(nearest) + lastDigit).toExponential(1);
}

export const duration = (seconds) =>
  seconds < 1 ? `${threeDigits(1000 * seconds)} ms` : `${threeDigits(seconds)} s`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** An API name such as `expected_visits`, as words. */
export const sentence = (name) => capital(name.replaceAll("_", " "));

const SPELLINGS = { pagerank: "PageRank", hits: "HITS" };
export const kindName = (kind) => SPELLINGS[kind] ?? sentence(kind);

/** A batch and a forest name their vectors after the user's own words, which stay as they are. */
export const hasOwnVectorNames = ({ batch, kind }) => Boolean(batch) || kind === "forest";

export const vectorName = (request, vector) =>
  hasOwnVectorNames(request) ? vector : kindName(vector);

/** A graph's name is short and printable, which a file's need not be. */
export const asName = (text) => [...text.replace(/[\p{C}\p{Z}/]/gu, " ")].slice(0, 200).join("");

/** As the server names its downloads: by graph, kind and vector, without the graph's extensions. */
export function fileStem(graph, ...parts) {
  const stem = graphName(graph).replace(/(\.[a-z]\w{0,6})+$/, "");
  const words = [stem, ...new Set(parts.filter(Boolean))].map((part) => part.slice(0, 60));
  return words
    .join("-")
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");
}

export const graphName = (graph) => graph.name ?? graph.upload?.files[0] ?? graph.id;

export const graphSize = (graph) => [
  plural(graph.nodes, graph.report?.site ? "page" : "node"),
  plural(graph.edges, "link"),
];

export const hasOwnDangling = ({ dangling }) => Boolean(dangling) && dangling !== "personalization";

/** A small rate keeps its digits. */
export const metric = (value) => (Math.abs(value) < 1 ? threeDigits : count)(value);

/** What sets a job apart from others of its kind. */
export function jobSettings(request) {
  const { schedule, personalization, start, batch, fixed, targets } = request;
  const ifGiven = (name, text) => request[name] != null && text(request[name]);
  const seeds = personalization ?? start;
  const settings = [
    ifGiven("damping", (damping) => `damping ${damping}`),
    ifGiven("alpha", (alpha) => `alpha ${alpha}`),
    ifGiven("time", (time) => `time ${time}`),
    ifGiven("attenuation", (attenuation) => `attenuation ${attenuation}`),
    ifGiven("samples", (samples) => plural(samples, "sample")),
    ifGiven("personalize_by", (column) => `by ${column}`),
    request.continuous && "rates",
    ifGiven("particles", (particles) => plural(particles, "particle")),
    fixed && plural(Object.keys(fixed).length, "fixed value"),
    seeds && plural(weightEntries(seeds).length, "seed"),
    targets && plural(weightEntries(targets).length, "target"),
    batch && `batch of ${batch.length}`,
    request.avoid?.length > 0 && `avoiding ${plural(request.avoid.length, "node")}`,
    hasOwnDangling(request) && "own dangling rule",
    request.reverse && "reversed",
    ifGiven("steps", (steps) => plural(steps, "step")) || schedule?.type,
    schedule?.rate && `rate ${schedule.rate}`,
    schedule?.vary && schedule.vary !== "generation" && `varying ${schedule.vary}`,
  ];
  return settings.filter(Boolean).join(", ");
}
