// What has been typed into a graph's job form. It outlasts Back, a reload and a change of kind.

import { weightsText } from "../../lib/weights.js";

/** Each kind has at most one of these, and they share their text. */
export const SEED_FIELDS = ["personalization", "start", "targets"];

const item = (graphId) => `branchrank-draft-${graphId}`;

/** `{ kind, seeds, values: { [kind]: fields } }` */
export const savedDraft = (graphId) =>
  JSON.parse(sessionStorage.getItem(item(graphId))) ?? { kind: "pagerank", seeds: "", values: {} };

export function saveDraft(graphId, draft) {
  try {
    sessionStorage.setItem(item(graphId), JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem(item(graphId)); // too many seeds to store, and an older draft misleads
  }
}

export const seedsOf = (request) => SEED_FIELDS.map((name) => request[name]).find(Boolean);

export const draftLike = (request) => ({
  kind: request.kind,
  seeds: weightsText(seedsOf(request)),
  values: { [request.kind]: { ...request, unknown_seeds: "refuse" } },
});
