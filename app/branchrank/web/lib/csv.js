// Saves a list that the server has no file for.

import { saveBlob } from "./api.js";

const ROWS_AT_ONCE = 10_000;

/** `load` gives a page of rows for `{ offset, limit }`. */
export async function saveList(name, load) {
  let [rows, total] = [[], 1];
  while (rows.length < total) {
    const page = await load({ offset: rows.length, limit: ROWS_AT_ONCE });
    if (!page.items.length) break;
    [rows, total] = [rows.concat(page.items.map(flattened)), page.total];
  }
  const names = [...new Set(rows.flatMap(Object.keys))];
  const table = [names, ...rows.map((row) => names.map((name) => row[name]))];
  const text = table.map((cells) => `${cells.map(cell).join(",")}\n`);
  saveBlob(new Blob(text, { type: "text/csv" }), `${name}.csv`);
}

const flattened = ({ metrics, ...row }) => ({ ...metrics, ...row });

/** An apostrophe keeps a spreadsheet from running text as a formula, as in the server's files. */
function cell(value) {
  if (value == null) return "";
  if (typeof value === "number" || typeof value === "boolean") return value;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}
