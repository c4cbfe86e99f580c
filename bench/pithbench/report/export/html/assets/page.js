// The open page: its header, its controls, and the loading of its texts.

import { decimals, loadDetail } from "data";
import { byId, element, isTyping, offer } from "dom";
import { passOver } from "keys";
import { clearPanes, notePlaces, showPanes } from "panes";
import { choosing, keepingOrder } from "query";
import { state, update } from "state";

const dialog = document.querySelector("dialog");
const change = (changes) => update(changes, { replace: true });
let loaded = {};

/** Where none is chosen, the best extractors stand in. The floor is the last resort. */
function pairOf({ corpus, a, b }) {
  const byRank = corpus.extractors.toSorted((one, other) => one.isFloor - other.isFloor);
  const first = a ?? byRank[0];
  return [first, b ?? byRank.find((each) => each !== first)].filter(Boolean);
}

function showHeader({ corpus, page, pages }) {
  const [id, title] = [corpus.ids[page], corpus.titles[page]];
  byId("page-title").textContent = title;
  byId("page-id").textContent = id;
  const about = [corpus.urls[page], corpus.title, ...corpus.tags[page]].filter(Boolean);
  byId("page-about").textContent = byId("page-about").title = about.join(" · ");
  const at = pages.indexOf(page);
  byId("place").textContent = at < 0 ? "not in the list" : `${at + 1} of ${pages.length}`;
  for (const [name, step] of [["previous", -1], ["next", 1]]) {
    const neighbour = pages[at + step];
    byId(name).disabled = neighbour === undefined;
    byId(name).onclick = () => change({ page: corpus.ids[neighbour] });
  }
}

/** A choice that is made here leaves the list sorted by the same column. */
function showChoice(view, [a, b]) {
  const { corpus, page, metric, scores } = view;
  const choose = (side, key) => {
    const chosen = choosing(side, key, a, b);
    // Where B only stands in, and would do so again, the list is left without one.
    const [, standIn] = pairOf({ corpus, a: corpus.extractors.find((each) => each.key === chosen.a) });
    if (!view.b && standIn?.key === chosen.b) chosen.b = "";
    change(keepingOrder(view, chosen));
  };
  const options = corpus.extractors.map(({ key, label }) => [key, label]);
  for (const [side, extractor] of Object.entries({ a, b })) {
    const pane = byId(`pane-${side}`);
    pane.hidden = !extractor;
    if (!extractor) continue;
    const score = scores(extractor)(page);
    const facts = [extractor.statuses[page], score !== null && `${metric.name} ${decimals(score)}`];
    pane.querySelector(".score").textContent = facts.filter(Boolean).join(" · ");
    offer(pane.querySelector("select"), options, extractor.key);
    passOver(pane.querySelector("select"), extractor === a ? b : a);
    pane.querySelector("select").onchange = ({ target }) => choose(side, target.value);
  }
  byId("swap").hidden = !b;
  byId("swap").onclick = () => choose("a", b.key);
  byId("gold-against").textContent = `against ${a.label}`;
}

/** Gives the cause's example on this page, if it has one. */
function showCause({ cause, page }) {
  const [gain, example] = cause?.pages[page] ?? [];
  byId("cause").hidden = gain === undefined;
  if (gain === undefined) return "";
  const such = example ? `, such as “${example}”` : "";
  byId("cause").textContent = `${cause.key}${such}. Mending it recovers ${decimals(gain)} here.`;
  return example;
}

function showFailure(view, error) {
  loaded = {};
  clearPanes(error.message, () => element("button", { onclick: () => showPage(view) }, "Try again"));
}

function showTexts({ corpus, page }, example, pair, { gold, outputs }) {
  const sides = pair.map((extractor, at) => ({
    side: "ab"[at],
    output: outputs[corpus.extractors.indexOf(extractor)],
    status: extractor.statuses[page],
  }));
  const hasGold = gold.text !== undefined;
  const eachOther = pair.length > 1 && (!hasGold || state.against === "each-other");
  const needed = {
    "pane-gold": hasGold,
    against: hasGold && pair.length > 1,
    view: gold.tree || sides.some(({ output }) => output?.tree),
    "no-gold": !hasGold && corpus.hasTexts,
    "legend-leaked": hasGold && !eachOther,
    "legend-lost": hasGold,
    "legend-only": eachOther && corpus.hasTexts,
    "legend-units": gold.units,
  };
  for (const id in needed) byId(id).hidden = !needed[id];
  dialog.classList.toggle("each-other", eachOther);
  showPanes(gold, sides, state.view, eachOther, example);
}

export async function showPage(view) {
  const { corpus, page } = view;
  if (page < 0) {
    loaded = {};
    return dialog.close();
  }
  const pair = pairOf(view);
  notePlaces();
  showHeader(view);
  showChoice(view, pair);
  const example = showCause(view);
  for (const button of dialog.querySelectorAll(".switch button")) {
    button.ariaPressed = state[button.parentElement.id] === button.value;
  }
  if (!dialog.open) dialog.showModal();
  if (loaded.corpus !== corpus || loaded.page !== page) {
    clearPanes();
    const detail = corpus.hasTexts ? loadDetail(corpus, page) : { gold: {}, outputs: {} };
    loaded = { corpus, page, detail };
  }
  const address = location.hash;
  const detail = await Promise.resolve(loaded.detail).catch((error) => error);
  if (location.hash !== address) return;
  if (detail instanceof Error) showFailure(view, detail);
  else showTexts(view, example, pair, detail);
}

for (const button of dialog.querySelectorAll(".switch button")) {
  button.onclick = () => change({ [button.parentElement.id]: button.value });
}
byId("close").onclick = () => update({ page: null });
dialog.oncancel = (event) => {
  event.preventDefault();
  byId("close").click();
};
addEventListener("keydown", (event) => {
  const button = { ArrowLeft: "previous", ArrowRight: "next" }[event.key];
  const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
  if (dialog.open && button && isPlain && !isTyping(event)) byId(button).click();
});
