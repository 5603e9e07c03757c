// What to mend on a site, with the most rank at stake first.

import { parameter, remember } from "../../lib/address.js";
import { h } from "../../lib/dom.js";
import { select } from "../../lib/forms.js";
import { paged } from "../../lib/paged.js";
import { bodyFields } from "../../lib/schema.js";
import { empty, nodeText, region, statusBadge, table } from "../../lib/widgets.js";
import { count, percent, sentence } from "../../lib/words.js";

export const findings = (context) => region(() => findingList(context));

async function findingList(context) {
  const { read, saveFile, fileName } = context;
  const types = (await bodyFields("Finding")).find(({ name }) => name === "type").choices;
  const counted = async (type) => {
    const { total } = await read("findings", { type, limit: 0 });
    return [type, `${type ? sentence(type) : "All findings"} (${count(total)})`];
  };
  const choices = [];
  for (const type of ["", ...types]) choices.push(await counted(type)); // in turn, as reads are rationed
  const onchange = () => {
    remember({ type: chooser.value });
    list.restart();
  };
  const chooser = select({ "aria-label": "Type of finding", onchange }, choices, parameter("type"));
  const list = paged({
    name: "findings",
    load: (page) => read("findings", { ...page, type: chooser.value }),
    save: () => saveFile("findings.csv", `${fileName("findings")}.csv`, { type: chooser.value }),
    show: ({ items, partial }) => [
      items.length ? findingTable(items, context) : empty("Nothing of this kind was found."),
      h(
        "small",
        "At stake is the share of all rank that the link carries, or that the page holds. ",
        partial && "The crawl lacks some pages’ links, so no page is called an orphan.",
      ),
    ],
  });
  return [h("div.row", chooser), list];
}

export function findingTable(items, { nodeLink, site }, { isBrief } = {}) {
  // A linked URL may have been folded into another page, and then has no score of its own.
  const subject = ({ type, source, url, target, status_code }) => [
    source ? nodeText(url, site) : nodeLink(url),
    statusBadge(status_code),
    h(
      "small",
      h("strong", sentence(type)),
      source && [" on ", nodeLink(source)],
      !isBrief && target && target !== url && [", which ends at ", nodeText(target, site)],
    ),
  ];
  const columns = [
    ["Finding", subject, "wide"],
    !isBrief &&
      items.some((row) => row.anchor) && ["Anchor text", (row) => h("bdi", row.anchor), "name"],
    ["At stake", (row) => percent(row.rank_at_stake), "number"],
  ];
  return table(columns, items);
}
