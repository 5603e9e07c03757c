// Sends files, and shows the progress.

import { upload } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { megabytes } from "../lib/words.js";

/** What each graph was made from since the page loaded, so that it can be read again. */
export const sources = new Map();

/** Resolves to the graph, or to nothing if the upload was stopped. */
export async function importFiles(source, status, leaving) {
  const { files, nodes, options } = source;
  await Promise.all([...files, nodes].filter(Boolean).map(checkReadable));
  const form = new FormData();
  for (const file of files) form.append("file", file);
  if (nodes) form.append("nodes", nodes);

  const stop = new AbortController();
  const signal = AbortSignal.any([leaving, stop.signal]);
  const meter = h("progress", { "aria-label": "Upload" });
  const text = h("span.muted", `Sending ${files[0].name}`);
  const cancel = h("button.plain", { type: "button", onclick: () => stop.abort() }, "Stop");
  const onProgress = (sent, total) => {
    meter.value = sent / total;
    fill(text, `Sending ${files[0].name}: ${megabytes(sent)} of ${megabytes(total)}`);
  };
  fill(status, meter, h("div.row.spread", text, cancel));
  try {
    const query = { name: asName(files[0].name), ...options };
    const graph = await upload("/graphs/import", query, form, { onProgress, signal });
    sources.set(graph.id, source);
    return graph;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    fill(status);
  }
}

/** Otherwise the upload would fail just as it does when the server has stopped. */
async function checkReadable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} is a folder, or has changed since. Choose the file again.`);
  }
}

/** A graph's name is short and printable, which a file's need not be. */
export const asName = (text) => [...text.replace(/[\p{C}\p{Z}/]/gu, " ")].slice(0, 200).join("");
