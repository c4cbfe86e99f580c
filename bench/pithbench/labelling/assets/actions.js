// What the keys and the mouse do.

import { cursorTable, shown } from "blocks";
import { byId, isTyping } from "dom";
import { neighbour, save, saveAndGoOn, visit } from "session";
import { confirmSite } from "site";
import { edit, keptBlocks, setKept, state, step, toggle, update } from "state";
import { withoutBy } from "text";

// A block that shows fewer pixels than this is off the screen.
const SLIVER = 8;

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

/** Move to the next block that `wanted` accepts, going round. With `by` -1, move backwards. */
function seek(wanted, by = 1) {
  const order = by > 0 ? shown.order : shown.order.toReversed();
  const at = order.indexOf(state.cursor) + 1;
  moveTo([...order.slice(at), ...order.slice(0, at)].find(wanted), "center");
}

function seekKept(by) {
  const kept = keptBlocks();
  seek((block) => kept.has(block), by);
}

/** An edge is the first or the last of a run of kept blocks. */
function seekEdge(by) {
  const [kept, { order }] = [keptBlocks(), shown];
  const isInner = (at) => kept.has(order[at - 1]) && kept.has(order[at + 1]);
  const edges = new Set(order.filter((block, at) => kept.has(block) && !isInner(at)));
  seek((block) => edges.has(block), by);
}

const cursorText = () => shown.nodes.get(state.cursor).innerText.trim().replace(/\s+/g, " ");

function addAuthor(others) {
  edit({ author: [others, withoutBy(cursorText())].filter(Boolean).join("; ") });
}

function toggleLayout() {
  const [first, { layout }] = [cursorTable()?.first, state.label];
  if (first === undefined) return;
  edit({ layout: layout.includes(first) ? layout.filter((at) => at !== first) : [...layout, first] });
}

function isOnScreen(block) {
  const node = shown.nodes.get(block);
  const own = node.getBoundingClientRect();
  return [node.closest("main"), node.closest(".scroll")].filter(Boolean).every((frame) => {
    const { top, bottom, left, right } = frame.getBoundingClientRect();
    return own.bottom > top + SLIVER && own.top < bottom - SLIVER && own.right > left && own.left < right;
  });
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
  toggle: () => toggle([state.cursor]),
  container: toggleContainer,
  disputed: () => seek((block) => shown.nodes.get(block).dataset.badge),
  nextKept: () => seekKept(1),
  previousKept: () => seekKept(-1),
  nextEdge: () => seekEdge(1),
  previousEdge: () => seekEdge(-1),
  layout: toggleLayout,
  preview: () => update({ preview: !state.preview }),
  noArticle: () => edit({ noArticle: !state.label.noArticle }),
  title: () => edit({ title: cursorText() }),
  author: () => addAuthor(""),
  anotherAuthor: () => addAuthor(state.label.author),
  undo: () => step("undo"),
  redo: () => step("redo"),
  save: () => save(),
  saveAndGoOn,
  byRule: () => state.page.byRule && edit({ kept: state.page.byRule, noArticle: false }),
  confirmSite,
  previous: () => turn(-1),
  next: () => turn(1),
};
const KEYS = {
  ArrowDown: "down", j: "down", ArrowUp: "up", k: "up",
  "Shift+ArrowDown": "extendDown", "Shift+j": "extendDown",
  "Shift+ArrowUp": "extendUp", "Shift+k": "extendUp",
  " ": "toggle", x: "toggle", c: "container", d: "disputed", n: "noArticle", t: "title", a: "author",
  "Shift+a": "anotherAuthor", l: "layout", r: "byRule", "Shift+Enter": "confirmSite", m: "preview",
  g: "nextKept", "Shift+g": "previousKept", e: "nextEdge", "Shift+e": "previousEdge",
  u: "undo", "Ctrl+z": "undo", "Shift+u": "redo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo",
  s: "save", "Ctrl+s": "save", Enter: "saveAndGoOn", ArrowLeft: "previous", ArrowRight: "next",
};

const AT_CURSOR = new Set([
  "down", "up", "extendDown", "extendUp", "toggle", "container", "title", "author", "anotherAuthor", "layout",
]);

/** A key never changes a block that has been scrolled away. It brings the cursor to the screen. */
function press(name) {
  if (!state.page || !AT_CURSOR.has(name)) return act(name);
  if (state.cursor !== null && isOnScreen(state.cursor)) return act(name);
  moveTo(shown.order.find(isOnScreen) ?? state.cursor ?? undefined);
}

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
  const operatesTarget = target.matches("button, summary, a") && (key === " " || key === "Enter");
  if (!KEYS[pressed] || altKey || operatesTarget || (isTyping(event) && pressed !== "Ctrl+s")) return;
  event.preventDefault();
  if (!(event.repeat && key === "Enter")) press(KEYS[pressed]);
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
