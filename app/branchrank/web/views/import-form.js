// Reads a file again with other options, starting from those that the server suggests.

import { graphAddress } from "../lib/address.js";
import { removeGraph } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field, form, more, select } from "../lib/forms.js";
import { table } from "../lib/widgets.js";
import { importFiles, sources } from "./upload.js";

const COLUMN_OPTIONS = ["source", "target", "weight"];
const named = (...values) => values.map((value) => [value, value]);
const SEPARATORS = named("comma", "semicolon", "tab", "pipe", "space");
const yesOrNo = Object.entries({ true: "Yes", false: "No" });

/** Each option's label, then its choices or an example of its text. */
const OPTIONS = {
  source: ["Links start from", "column name or number"],
  target: ["Links lead to", "column name or number"],
  weight: ["Weight", "column, or none"],
  where: ["Keep only rows with", "column:value"],
  header: ["First row is a header", yesOrNo],
  directed: ["Links go one way", yesOrNo],
  keep_self_links: ["Links to the same node count", yesOrNo],
  split: ["A target lists several, parted by", SEPARATORS],
  duplicates: ["Repeated links", Object.entries({ sum: "Add up", once: "Count once" })],
  format: [
    "Format",
    Object.entries({ edges: "Links", crawl: "Links of a crawl", matrix: "Matrix" }),
  ],
  orientation: ["A matrix has out-links in", named("rows", "columns")],
  separator: ["Separator", SEPARATORS],
  decimal: ["Decimal mark", named("point", "comma")],
  comments: ["Rows with # are comments", yesOrNo],
  encoding: ["Encoding", "such as cp1252"],
  sheet: ["Worksheet", "name or number"],
  role: ["A file’s role", "such as pages.csv:nodes"],
  node_column: ["Column of the list of nodes", "name or number"],
  numbered_from: ["The first name is node", named("0", "1")],
  missing_shards: ["Missing shards", Object.entries({ ignore: "Rank what is there" })],
  site: ["Host to rank", "such as *.example.com"],
  nofollow: [
    "Nofollow links",
    Object.entries({ lose: "Lose their share", follow: "Are followed", ignore: "Are ignored" }),
  ],
  outbound: [
    "Links to other sites",
    Object.entries({ lose: "Lose their share", keep: "Are ranked", ignore: "Are ignored" }),
  ],
  fold_redirects: ["Merge redirects", yesOrNo],
  fold_canonicals: ["Merge pages into canonicals", yesOrNo],
  keep_assets: ["Rank images and downloads", yesOrNo],
  keep_fragments: ["Keep #fragments apart", yesOrNo],
  position_weights: ["Share of a link position", "such as footer:0.2"],
};

/** A cause and its advice, with each option as the form's field. */
export function inFormWords({ cause, advice = [] }) {
  const setting = ([name, value]) => {
    const [label, detail] = OPTIONS[name];
    if (value === null) return `clear “${label}”`;
    const choice = Array.isArray(detail) && detail.find(([known]) => known === String(value));
    return `set “${label}” to “${choice?.[1] ?? value}”`;
  };
  const way = ({ effect, options }) =>
    `To ${effect}, ${Object.entries(options).map(setting).join(" and ")}.`;
  return [cause, ...advice.map(way)].join(" ");
}

export function importForm(graph, signal) {
  const source = sources.get(graph.id);
  const { columns, preview, options: suggested = {} } = graph.error ?? {};
  const chosen = { ...graph.report?.options, ...source?.options, ...suggested };
  const isAskedFor = (name) => name in suggested || COLUMN_OPTIONS.includes(name);
  const fields = (wanted) =>
    h(
      "div.fields",
      Object.keys(OPTIONS)
        .filter((name) => isAskedFor(name) === wanted)
        .map((name) => optionField(name, chosen[name], columns)),
    );
  const files = h("input", { type: "file", multiple: true, required: !source });
  const nodes = h("input", { type: "file" });
  const status = h("div.status");

  const submit = async (_, data) => {
    const all = (name) => data.getAll(name).filter(Boolean);
    const given = Object.keys(OPTIONS).filter((name) => all(name).length > 0);
    const options = Object.fromEntries(given.map((name) => [name, all(name)]));
    const again = {
      files: files.files.length ? [...files.files] : source.files,
      nodes: nodes.files[0] ?? source?.nodes,
      options,
    };
    const replacement = await importFiles(again, status, signal);
    if (!replacement) return;
    if (graph.status === "ready") return location.assign(graphAddress(replacement.id));
    location.replace(graphAddress(replacement.id));
    await removeGraph(graph.id);
  };
  return form(
    submit,
    "Read again",
    preview?.length > 0 && previewTable(columns, preview),
    fields(true),
    !source && field("File", files, "Choose the file again."),
    more(
      "More options",
      fields(false),
      source && field("Another file", files, `Instead of ${source.files[0].name}.`),
      field("List of nodes", nodes, "Such as Internal:All, for orphan pages and status codes."),
    ),
    status,
  );
}

function optionField(name, value, columns) {
  const [label, detail] = OPTIONS[name];
  const choice = (choices, chosen) =>
    field(label, select({ name }, [["", "Automatic"], ...choices], chosen));
  if (columns && COLUMN_OPTIONS.includes(name)) {
    const positions = columns.map((title, index) => [index + 1, columnTitle(title)]);
    const none = name === "weight" ? [["none", "No weights"]] : [];
    const isName = !/^\d+$/.test(value) && columns.includes(String(value));
    return choice([...none, ...positions], isName ? columns.indexOf(String(value)) + 1 : value);
  }
  if (Array.isArray(detail)) return choice(detail, value);
  const input = (value) => field(label, h("input", { name, value, placeholder: detail }));
  return Array.isArray(value) && value.length > 0 ? value.map(input) : input(value);
}

const columnTitle = (title) => (/^\d+$/.test(title) ? `Column ${title}` : title);

function previewTable(columns, rows) {
  const cells = columns.map((title, index) => [columnTitle(title), (row) => row[index]]);
  return h("div.preview", table(cells, rows));
}
