// Reads a graph's files again. It starts from the answers that the server has for that graph.

import { control, grid } from "../../lib/controls.js";
import { h } from "../../lib/dom.js";
import { more } from "../../lib/forms.js";
import { requestForm } from "../../lib/request-form.js";
import { fileRoles, queryFields } from "../../lib/schema.js";
import { table } from "../../lib/widgets.js";
import { claimDrops } from "./drops.js";
import { fileTable } from "./files.js";
import { importFiles } from "./upload.js";

const COLUMN_OPTIONS = ["source", "target", "weight"];
const PAIRED = /\.(graph|properties|urls)(\.\w+)?$/i;

/** Only a guess at the columns is filled in. Other advice may lose data, so it takes a click. */
export const guessOf = (error) =>
  (error?.columns && error.preview?.length && error.options) || null;

export async function importForm(graph, signal) {
  const [fields, roles] = await Promise.all([queryFields("post", "/graphs/import"), fileRoles()]);
  const { columns, preview } = graph.error ?? {};
  const guess = guessOf(graph.error);
  const chosen = { ...graph.upload.options, ...guess };
  const files = fileTable(graph, roles);
  const options = fields
    .filter(({ name }) => name !== "role")
    .map((field) => optionControl(field, chosen[field.name], columns));
  const guessed = Object.fromEntries(
    COLUMN_OPTIONS.map((name) => [name, String(positionOf(chosen[name], columns ?? []))]),
  );
  const isAdvised = (name) => graph.error?.advice?.some((way) => name in way.options);
  const isInFront = ({ name }) =>
    name in chosen || isAdvised(name) || (columns && COLUMN_OPTIONS.includes(name));

  const submit = (typed) => {
    // A guess at the ends of links says nothing about a log, whose rows are no links.
    const isGuessed = ([name, value]) =>
      COLUMN_OPTIONS.includes(name) && guess?.[name] != null && value === guessed[name];
    const options = typed.sequence
      ? Object.fromEntries(Object.entries(typed).filter((entry) => !isGuessed(entry)))
      : typed;
    const missing = files.missing();
    if (missing.length) {
      throw new Error(`Drop or choose ${missing.join(", ")} again. Your answers are kept.`);
    }
    const replaces = graph.status === "failed" && graph.id;
    const name = files.areAsSent() ? graph.name : null;
    return importFiles({ files: files.files(), options: { name, ...options }, replaces, form });
  };
  const form = requestForm(
    { controls: [files, ...options], submit, buttonText: "Read again" },
    files.element,
    preview?.length > 0 && columns && previewTable(columns, preview),
    grid(options.filter(isInFront)),
    more("More options", grid(options.filter((option) => !isInFront(option)))),
  );

  // Answers about one file must not be applied to another, so other names start a new import.
  claimDrops((dropped) => {
    const lacksShard = graph.error?.code === "missing_shard";
    const lacksPair = graph.error?.code === "missing_file";
    const belongs = ({ name }) =>
      files.isSent(name) || (lacksShard && files.isSibling(name)) || (lacksPair && PAIRED.test(name));
    if (!form.checkVisibility() || !dropped.every(belongs)) return false;
    files.add(dropped);
    if (graph.error && !guess && !files.missing().length) form.requestSubmit();
    return true;
  }, signal);

  // Other advice is an alternative to the guess, and not an addition to it.
  const given = Object.keys(guess ?? {}).map((name) => [name, graph.upload.options[name]]);
  const follow = ({ options }) =>
    form.follow({ options: { ...Object.fromEntries(given), ...options } });
  return { form, follow };
}

function optionControl(field, value, columns) {
  if (!columns || !COLUMN_OPTIONS.includes(field.name)) return control(field, value);
  const positions = columns.map((title, index) => [String(index + 1), columnTitle(title)]);
  const choices = field.name === "weight" ? [["none", "No weights"], ...positions] : positions;
  return control({ name: field.name, shape: "choice", choices }, positionOf(value, columns));
}

function positionOf(column, columns) {
  const isName = !/^\d+$/.test(column) && columns.includes(column);
  return isName ? columns.indexOf(column) + 1 : column;
}

const columnTitle = (title) => (/^\d+$/.test(title) ? `Column ${title}` : title);

function previewTable(columns, rows) {
  const cells = columns.map((title, index) => [columnTitle(title), (row) => row[index]]);
  return h("div.preview", table(cells, rows));
}
