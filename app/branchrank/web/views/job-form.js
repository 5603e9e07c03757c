// The form that starts a job of any kind.

import { jobAddress, parameter, remember } from "../lib/address.js";
import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkbox, field, form, more, segments, select } from "../lib/forms.js";
import { KIND_NAMES } from "../lib/words.js";

const SEEDS_HINT = "One a line. To weigh them, write “label = 2”.";

const number = (name, label, value, limits, hint) =>
  field(label, h("input", { type: "number", name, value, step: "any", min: 0, ...limits }), hint);
const whole = (name, label, value, hint) => number(name, label, value, { step: 1 }, hint);
const labels = (name, label, placeholder, hint = SEEDS_HINT) =>
  field(label, h("textarea", { name, rows: 2, placeholder, spellcheck: "false" }), hint);
const pair = (...fields) => h("div.fields", fields);

const start = () => labels("start", "Start from", "Every node alike");
const immigration = () => labels("immigration", "Immigrants land on", "Every node alike");
const alpha = () => number("alpha", "Alpha", 0.85, { max: 1 }, "The share of offspring.");
const stopping = (tolerance) =>
  pair(
    number("tolerance", "Tolerance", tolerance, { max: 1 }),
    whole("max_iterations", "Most iterations"),
  );
const schedule = (chosen, others) => {
  const choices = {
    adaptive: "Adaptive (fastest)",
    constant: "Constant (power method)",
    generation: "Alternating",
    ...others,
  };
  return field("Schedule", select({ name: "schedule" }, Object.entries(choices), chosen));
};

const KINDS = {
  pagerank: {
    about: "How much authority the links give each page.",
    fields: () => [
      pair(
        number("damping", "Damping", 0.85, { max: 1 }, "The chance of following a link."),
        schedule(),
      ),
    ],
    further: () => [
      labels("personalization", "Restart at", "Every node alike"),
      stopping("1e-9"),
      checkbox("Follow links backwards", { name: "reverse" }),
    ],
  },
  diffusion: {
    about: "Where mass ends up as it spreads along the links.",
    fields: () => [
      start(),
      pair(
        whole("steps", "Stop after steps", null, "Leave both empty for the stable state."),
        number("time", "Or after time"),
      ),
    ],
    further: () => [
      labels("fixed", "Or hold values fixed", "label = 1", "The other nodes settle between them."),
      schedule(),
      stopping("1e-9"),
    ],
  },
  stationary: {
    about: "The long-run share of each state of a Markov chain, with its classes and periods.",
    fields: () => [start()],
    further: () => [schedule(), stopping("1e-9")],
  },
  forest: {
    about: "The two-phase model’s matrix iteration. Some schedules have two stable states.",
    fields: () => [
      pair(
        alpha(),
        schedule("constant", {
          branching: "Alternating branching",
          immigration: "Alternating immigration",
          both: "Alternating both",
        }),
      ),
      labels(
        "start",
        "Start from",
        "A row for each node",
        `Needed above 2,000 nodes. ${SEEDS_HINT}`,
      ),
    ],
    further: () => [immigration(), whole("steps", "Stop after steps"), stopping("1e-8")],
  },
  simulation: {
    about: "The forest itself, sampled particle by particle, with standard errors.",
    fields: () => [
      pair(
        whole("particles", "Particles", 100000),
        whole("generations", "Generations", 50),
        alpha(),
      ),
    ],
    further: () => [start(), immigration(), whole("seed", "Random seed", 0)],
  },
};

export function jobForm(graph) {
  const content = h("div.stack");
  let kind;
  const choose = (chosen) => {
    kind = Object.hasOwn(KINDS, chosen) ? chosen : "pagerank";
    const { about, fields, further } = KINDS[kind];
    fill(content, h("p.muted", about), fields(), more("More settings", further()));
  };
  choose(parameter("kind"));
  const kinds = segments({
    name: "kind",
    label: "Kind of job",
    choices: Object.entries(KIND_NAMES),
    chosen: kind,
    onchange: (chosen) => {
      remember({ kind: chosen });
      choose(chosen);
    },
  });
  const submit = async (values) => {
    const job = await post("/jobs", { graph_id: graph.id, ...requestOf(values) });
    location.hash = jobAddress(job.id);
  };
  return form(submit, "Run", kinds, content);
}

function requestOf(values) {
  const rows = (text) => (values.kind === "forest" ? [weights(text)] : weights(text));
  const readers = {
    kind: String,
    reverse: Boolean,
    personalization: weights,
    fixed: weights,
    start: rows,
    immigration: rows,
    schedule: (choice) =>
      ["adaptive", "constant"].includes(choice)
        ? { type: choice }
        : { type: "alternating", vary: choice },
  };
  const given = Object.entries(values).filter(([, text]) => text.trim());
  return Object.fromEntries(given.map(([name, text]) => [name, (readers[name] ?? Number)(text)]));
}

/** Lines of "label" or "label = 2". A tab will do too, as pasted from a spreadsheet. */
function weights(text) {
  const entry = (line) => {
    const [, label, weight] = line.match(/^(.+?)(?:\s+=\s*|\s*\t)(-?[\d.]+(?:e-?\d+)?)$/i) ?? [];
    return Number.isFinite(Number(weight)) ? [label, Number(weight)] : [line, 1];
  };
  const lines = text.split("\n").map((line) => line.trim());
  return Object.fromEntries(lines.filter(Boolean).map(entry));
}
