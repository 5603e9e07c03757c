// Where one node's score comes from.

import { h } from "../lib/dom.js";
import { bar, empty, figures, nodeText, paged, table } from "../lib/widgets.js";
import { count, percent, score } from "../lib/words.js";

export function explanation(node, { read, nodeLink, noun }) {
  const load = async (page) => {
    const [parts, { items }] = await Promise.all([
      read("explain", { node, ...page }),
      read("scores", { node }),
    ]);
    return { ...parts, rank: items[0].rank };
  };
  const show = (parts) => {
    const part = (mass) => (parts.score ? mass / parts.score : 0);
    const fromLinks = parts.items.reduce((sum, link) => sum + link.share, parts.other_links);
    const columns = [
      ["Linked from", (link) => nodeLink(link.node), "wide"],
      ["Its score", (link) => score(link.score), "number extra"],
      ["Chance of this link", (link) => percent(link.probability), "number extra"],
      ["Brings", (link) => score(link.share), "number extra"],
      [
        "Part of the score",
        (link) => h("span.gauge", bar(part(link.share)), percent(part(link.share))),
      ],
    ];
    return [
      figures(
        ["Rank", count(parts.rank)],
        ["Score", score(parts.score)],
        ["From links", percent(part(fromLinks))],
        ["From restarts", percent(part(parts.from_restart))],
        ["From dead ends", parts.from_dangling > 0 && percent(part(parts.from_dangling))],
        ["From lost links", parts.from_lost > 0 && percent(part(parts.from_lost))],
      ),
      parts.total ? table(columns, parts.items) : empty(`No link brings rank to this ${noun}.`),
    ];
  };
  return [h("h2", nodeText(node)), paged({ name: "inlinks", size: 15, load, show })];
}
