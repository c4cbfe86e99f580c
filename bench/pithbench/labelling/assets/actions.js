// What the keys and the mouse do.

import { shown } from "blocks";
import { byId, isTyping } from "dom";
import { neighbour, save, saveAndGoOn, visit } from "session";
import { edit, keptBlocks, setKept, state, step, toggle, update } from "state";

const placeOf = (block) => shown.order.indexOf(block);

export function moveTo(block, position = "nearest") {
  if (block === undefined) return;
  update({ cursor: block, anchor: block });
  shown.nodes.get(block).scrollIntoView({ block: position });
}

/** The blocks from the anchor to this one become as the anchor is. */
function extendTo(block) {
  if (block === undefined) return;
  const anchor = state.anchor ?? block;
  const [from, to] = [anchor, block].map(placeOf).sort((a, b) => a - b);
  setKept(shown.order.slice(from, to + 1), keptBlocks().has(anchor));
  update({ cursor: block, anchor });
  shown.nodes.get(block).scrollIntoView({ block: "nearest" });
}

let widening = null;

/** The smallest container of the cursor. Asked again, the next one around it, in the same way. */
function toggleContainer() {
  const again = widening?.label === state.label && widening.cursor === state.cursor;
  const level = again ? widening.level + 1 : 0;
  const box = shown.boxes.get(state.cursor)?.at(-1 - level);
  if (!box) return;
  if (again) setKept(box.blocks, keptBlocks().has(state.cursor));
  else setKept(box.blocks, !keptBlocks().has(state.cursor));
  widening = { label: state.label, cursor: state.cursor, level };
}

function nextDoubtful() {
  const at = placeOf(state.cursor) + 1;
  const round = [...shown.order.slice(at), ...shown.order.slice(0, at)];
  moveTo(round.find((block) => shown.nodes.get(block).dataset.badge), "center");
}

function copyTo(name) {
  const text = shown.nodes.get(state.cursor)?.innerText;
  if (text) edit({ [name]: text.trim().replace(/\s+/g, " ") });
}

function turn(by) {
  if (neighbour(by) !== undefined) visit(neighbour(by));
}

const beside = (by) => shown.order[placeOf(state.cursor) + by];

/** By name. A button calls the one that its `data-do` names. */
const ACTIONS = {
  down: () => moveTo(beside(1)),
  up: () => moveTo(beside(-1)),
  extendDown: () => extendTo(beside(1)),
  extendUp: () => extendTo(beside(-1)),
  toggle: () => state.cursor !== null && toggle([state.cursor]),
  container: toggleContainer,
  disputed: nextDoubtful,
  noArticle: () => edit({ noArticle: !state.label.noArticle }),
  title: () => copyTo("title"),
  author: () => copyTo("author"),
  undo: () => step("undo"),
  redo: () => step("redo"),
  save: () => save(),
  saveAndGoOn,
  previous: () => turn(-1),
  next: () => turn(1),
};
const KEYS = {
  ArrowDown: "down", j: "down", ArrowUp: "up", k: "up",
  "Shift+ArrowDown": "extendDown", "Shift+j": "extendDown",
  "Shift+ArrowUp": "extendUp", "Shift+k": "extendUp",
  " ": "toggle", x: "toggle", c: "container", d: "disputed", n: "noArticle", t: "title", a: "author",
  u: "undo", "Ctrl+z": "undo", "Shift+u": "redo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo",
  s: "save", "Ctrl+s": "save", Enter: "saveAndGoOn", ArrowLeft: "previous", ArrowRight: "next",
};

function act(name) {
  if (state.page || name === "previous" || name === "next") ACTIONS[name]();
}

addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event;
  const held = (ctrlKey || metaKey ? "Ctrl+" : "") + (shiftKey ? "Shift+" : "");
  const pressed = held + (key.length === 1 ? key.toLowerCase() : key);
  if (isTyping(event) && (key === "Escape" || (key === "Enter" && target.matches("input")))) {
    return byId("blocks").focus({ preventScroll: true });
  }
  const operatesTarget = target.matches("button, summary") && (key === " " || key === "Enter");
  if (!KEYS[pressed] || altKey || operatesTarget || (isTyping(event) && pressed !== "Ctrl+s")) return;
  event.preventDefault();
  if (!(event.repeat && key === "Enter")) act(KEYS[pressed]);
});

addEventListener("click", ({ target, shiftKey, altKey, detail }) => {
  const [button, node] = [target.closest("[data-do]"), target.closest(".block")];
  const block = Number(node?.dataset.block);
  if (button) act(button.dataset.do);
  else if (target.box) toggle(target.box.blocks);
  else if (node && shiftKey) extendTo(block);
  else if (node && getSelection().isCollapsed) {
    update({ cursor: block, anchor: block });
    act(altKey ? "container" : "toggle");
  } else return;
  // After a click, Space and Enter are for the blocks again.
  if (detail) byId("blocks").focus({ preventScroll: true });
});

// Shift would otherwise select the text of a range.
byId("blocks").onmousedown = (event) => {
  if (event.shiftKey || event.detail > 1) event.preventDefault();
};
