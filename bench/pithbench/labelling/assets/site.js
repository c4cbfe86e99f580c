// The open page's site: its rules, the pages that they fit worst, and confirming it as a whole.

import { byId, element, fill, plural } from "dom";
import { ask, inTurn, loadSite, nextToDo, openPage, pathOf, saveNow, visit } from "session";
import { hasUnsaved, isEdited, state, update } from "state";

const WORST_SHOWN = 5;

/** The pages that confirming would save. */
const confirmable = ({ open, fits }) => open.filter((id) => fits[id] !== null && !hasUnsaved(id));

/** Save a page as the rules choose it. Gives false if they choose nothing, or it is no longer open. */
async function saveByRule(id, rules) {
  const { byRule, isOpen, revision, layout, title, author, date, ...page } = await ask(pathOf(id));
  if (JSON.stringify(page.rules) !== JSON.stringify(rules)) throw new Error("the site’s rules have changed");
  if (!isOpen || !byRule?.length) return false;
  const selection = { blocks: byRule, extras: [], layout };
  const body = JSON.stringify({ revision, selection, title, author, date, by_rule: true });
  await ask(pathOf(id), { method: "PUT", body });
  return true;
}

async function saveAll({ host, open, rules }) {
  const [ids, failures] = [open.filter((id) => !hasUnsaved(id)), []];
  let saved = 0;
  for (const [at, id] of ids.entries()) {
    update({ confirming: `Saving page ${at + 1} of ${ids.length}…` });
    if (await saveByRule(id, rules).catch((error) => void failures.push(`${id}: ${error.message}`))) saved += 1;
  }
  const left = open.length - saved;
  const rest = left ? ` ${plural(left, "page")} left for you to label.` : "";
  const why = failures.length ? ` ${failures[0]}.` : "";
  update({ pages: await ask("pages").catch(() => state.pages), confirming: "" });
  update({ news: `Saved ${plural(saved, "page")} of ${host} by its rules.${rest}${why}` });
}

export async function confirmSite() {
  const seen = state.site;
  if (!seen?.rules.length || state.confirming) return;
  const isDone = await inTurn(async () => {
    if (isEdited() && !(await saveNow())) return false;
    const site = await loadSite();
    if (JSON.stringify(site?.rules) === JSON.stringify(seen.rules)) return saveAll(site).then(() => true);
    update({ problem: "The site is not confirmed yet: its rules have changed. Look at them once more." });
    return false;
  });
  if (!isDone || isEdited()) return;
  const next = nextToDo();
  if (next === undefined || next === state.page.id) openPage();
  else visit(next);
}

function ruleNodes({ when, keep, drop }) {
  const parts = Object.entries({ When: [when].filter(Boolean), Keep: keep, Drop: drop });
  return parts
    .filter(([, selectors]) => selectors.length)
    .map(([name, selectors]) => element("div", {}, `${name} `, element("code", {}, selectors.join(", "))));
}

function worstNode(id, fit) {
  const link = element("a", { href: `#${new URLSearchParams({ page: id })}` }, id);
  link.ariaCurrent = id === state.page.id ? "page" : null;
  return element("li", {}, link, element("span", {}, fit === null ? "no match" : `${Math.floor(100 * fit)}%`));
}

function about({ pages, labelled, rules, reading }) {
  if (!labelled) return `Label one of its ${pages} pages, and the blocks of the others are chosen for you.`;
  const from = `${labelled} of ${plural(pages, "page")}`;
  if (!rules.length) return `No rule was found from ${from}. Label another.`;
  return `Rules from ${from}${reading ? `. Checking ${reading} more…` : ":"}`;
}

let drawn = null;

export function showSite() {
  const { site, page, confirming, news } = state;
  byId("news").textContent = confirming || news;
  byId("news").hidden = !confirming && !news;
  byId("site").hidden = !page || !(site?.pages > 1);
  if (byId("site").hidden) return;
  const count = site.rules.length && confirmable(site).length;
  Object.assign(byId("confirm"), { hidden: !count, disabled: Boolean(confirming) });
  byId("confirm").textContent = `Confirm the site: save ${plural(count, "page")}`;
  if (drawn === site) return;
  drawn = site;
  const worst = site.open.filter((id) => id in site.fits).slice(0, WORST_SHOWN);
  byId("site-name").textContent = site.host;
  byId("site-about").textContent = about(site);
  fill(byId("rules"), site.rules.flatMap(ruleNodes));
  byId("worst-title").hidden = !worst.length;
  fill(byId("worst"), worst.map((id) => worstNode(id, site.fits[id])));
}
