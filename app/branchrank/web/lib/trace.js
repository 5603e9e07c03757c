// A job and its trace, kept up to date. A long trace is sampled, so its length costs nothing.

import { get, poll } from "./api.js";

const WHOLE_ROWS = 600;
const SAMPLES = 48;
const KEPT_ROWS = 2000;
const WAIT_SECONDS = 0.25;

/** Calls `onUpdate(job, rows)` now, and a few times a second until the job ends. */
export function followJob(id, { onUpdate, onError, signal }) {
  let rows = [];
  let wait = 0;
  const step = async () => {
    const job = await get(`/jobs/${id}`, { wait });
    wait = WAIT_SECONDS;
    rows = thinned(rows.concat(await rowsAfter(id, rows)));
    if (!signal.aborted) onUpdate(job, rows);
    return job.finished_at;
  };
  return poll(step, { onError, signal });
}

/** The first of the new rows, then samples up to the last one. */
async function rowsAfter(id, known) {
  const after = known.at(-1)?.iteration ?? -1;
  const read = (offset, limit) => get(`/jobs/${id}/trace`, { after, offset, limit });
  const { items, total } = await read(0, WHOLE_ROWS);
  const unread = total - items.length;
  const samples = Math.min(unread, Math.ceil((SAMPLES * unread) / (after + 1 + total)));
  const pages = Array.from({ length: samples || 0 }, (_, index) =>
    read(items.length + Math.ceil((unread * (index + 1)) / samples) - 1, 1),
  );
  return items.concat((await Promise.all(pages)).flatMap((page) => page.items));
}

/** Keeps both ends, and one row of each equal span between them. */
function thinned(rows) {
  if (rows.length <= KEPT_ROWS) return rows;
  const span = (2 * rows.at(-1).iteration) / KEPT_ROWS;
  const spanOf = (row) => Math.floor(row.iteration / span);
  const endsSpan = (row, index) => !rows[index + 1] || spanOf(rows[index + 1]) !== spanOf(row);
  return rows.filter((row, index) => index === 0 || endsSpan(row, index));
}
