// The bar above the page and the panel beside it.

import { cursorTable, shown } from "blocks";
import { byId, element, fill, offer, plural } from "dom";
import { discardEdits, neighbour, openId, save, visit } from "session";
import { edit, hasUnsaved, isByRule, isEdited, keptBlocks, state } from "state";

const FIELDS = ["title", "author", "date"];
const SIGNS = { gold: "✓", draft: "○", new: "○" };
const STATUSES = { gold: "Saved", draft: "Draft, not saved yet", new: "No gold yet" };

const button = (name) => document.querySelector(`[data-do=${name}]`);

function showProgress() {
  const { pages } = state;
  const done = pages.filter(({ status }) => status === "gold").length;
  Object.assign(byId("progress"), { value: done, max: pages.length || 1 });
  const all = pages.length && done === pages.length;
  byId("done").textContent = `${done} of ${pages.length} done${all ? ". That is all." : ""}`;
  const name = ({ id, status }) => (hasUnsaved(id) ? `✎ ${id} (not saved)` : `${SIGNS[status]} ${id}`);
  offer(byId("pages"), pages.map((page) => [page.id, name(page)]), openId());
  button("previous").disabled = neighbour(-1) === undefined;
  button("next").disabled = neighbour(1) === undefined;
}

function status() {
  const { page, busy, pages } = state;
  if (busy) return page ? "Saving…" : "Opening…";
  if (!page) return "";
  if (isEdited()) return "Edited, not saved";
  const now = pages.find(({ id }) => id === page.id).status;
  if (now !== "gold") return isByRule(page) ? "Chosen by the site’s rules, not saved yet" : STATUSES[now];
  return page.isOpen && page.revision === state.revision ? "Saved by the site’s rules" : STATUSES[now];
}

/** The containers of the cursor, smallest first. A button keeps its place, and so the focus. */
function showContainers(kept) {
  const boxes = shown.boxes.get(state.cursor)?.toReversed() ?? [];
  const buttons = byId("containers").children;
  if (boxes.length !== buttons.length || boxes.some((box, at) => buttons[at].box !== box)) {
    const name = (box) => `${box.name} · ${box.blocks.length}`;
    fill(byId("containers"), boxes.map((box) => element("button", { box }, name(box))));
  }
  for (const each of buttons) {
    const count = each.box.blocks.filter((block) => kept.has(block)).length;
    each.ariaPressed = count === each.box.blocks.length || (count ? "mixed" : false);
  }
}

function showLabel() {
  const { page, label } = state;
  const kept = keptBlocks();
  for (const name of FIELDS) {
    if (byId(name).value !== label[name]) byId(name).value = label[name];
  }
  const disputed = shown.order.filter((block) => shown.nodes.get(block).dataset.badge).length;
  const count = shown.order.filter((block) => kept.has(block)).length;
  byId("counts").textContent = `${count} of ${plural(shown.order.length, "block")} kept`;
  button("noArticle").ariaPressed = label.noArticle;
  button("preview").ariaPressed = state.preview;
  button("byRule").hidden = !page.byRule || `${page.byRule}` === `${label.kept}`;
  button("layout").hidden = !cursorTable();
  button("layout").ariaPressed = label.layout.includes(cursorTable()?.first);
  button("disputed").hidden = !disputed;
  button("disputed").textContent = `Next disputed (${disputed})`;
  button("undo").disabled = !state.undo.length;
  button("redo").disabled = !state.redo.length;
  showContainers(kept);
}

export function showPanel() {
  const { page, problem, conflict } = state;
  showProgress();
  byId("status").textContent = status();
  byId("problem").hidden = !problem;
  byId("problem-text").textContent = problem;
  byId("conflict").hidden = !conflict;
  byId("panel").disabled = !page;
  for (const name of ["save", "saveAndGoOn"]) button(name).disabled = !page;
  byId("about").textContent = [page?.pageTitle, page?.url].filter(Boolean).join(" · ");
  byId("own-markdown").hidden = !page?.ownMarkdown;
  if (page) showLabel();
}

for (const name of FIELDS) {
  // What is typed in one go is undone in one go.
  let typed = null;
  byId(name).oninput = ({ target }) => {
    edit({ [name]: target.value }, { merge: typed === state.label });
    typed = state.label;
  };
}
byId("pages").onchange = ({ target }) => visit(target.value);
byId("take-theirs").onclick = discardEdits;
byId("keep-mine").onclick = () => save(state.conflict);
