// The page's blocks on the screen. They are built from text alone, and never from its markup.

import { byId, element, fill, plural } from "dom";
import { keptBlocks, state } from "state";
import { direction, leaning } from "text";

// Boxes nested deeper than this get no rail, which would leave no room for their text.
const MOST_RAILS = 8;
const IN_TABLE = new Set(["table", "caption", "tr", "td", "th"]);

/** The blocks in the order of the page, the node of each, and the boxes around each. */
export const shown = { page: null, order: [], nodes: new Map(), boxes: new Map() };

/** The table around the cursor, if there is one. */
export const cursorTable = () => shown.nodes.get(state.cursor)?.closest("table");

const leaningOf = (blocks) => blocks.reduce((sum, block) => sum + shown.nodes.get(block).lean, 0);

function pieceNode([text, kind, ...styles]) {
  if (kind === "break") return element("br", {});
  if (kind === "listing") return element("pre", {}, text);
  const className = [kind === "formula" ? "math" : "", ...styles].join(" ").trim();
  return className ? element("span", { className }, text) : text;
}

function blockNode(block, content, className, badge) {
  const node = fill(element("div", { className: `block ${className}` }), content);
  node.lean = node.querySelector("pre") ? 0 : leaning(node.textContent);
  node.dir = direction(node.lean);
  Object.assign(node, { id: `block-${block}`, role: "option", title: badge ?? "" });
  Object.assign(node.dataset, { block }, badge && { badge });
  shown.order.push(block);
  shown.nodes.set(block, node);
  return node;
}

function extraNodes(after, extras) {
  return (extras.get(after) ?? []).map(({ block, text }, at) => {
    const corrects = !at && state.page.corrections.includes(after);
    const badge = corrects ? "the gold’s wording of the block above" : "in the gold, but matches no block";
    return blockNode(block, [text], "extra", badge);
  });
}

function blockNodes(block, extras) {
  const { pieces, disputed, reworded } = state.page.blocks[block];
  const badge = reworded ? "as the gold words it" : disputed && `${Math.round(100 * disputed)}% keep it`;
  const className = reworded ? "reworded" : disputed ? "disputed" : "";
  const own = pieces.length && blockNode(block, pieces.map(pieceNode), className, badge);
  return [own, ...extraNodes(block, extras)].filter(Boolean);
}

/** Each box that holds several blocks, and more than the next one within, is a container. */
function boxNode(box, extras, containers) {
  const start = shown.order.length;
  const children = box.children
    .flatMap((child) => (child.tag ? boxNode(child, extras, containers) : blockNodes(child, extras)))
    .filter(Boolean);
  // Gold that matches no block is in no container, so that it is never dropped along with one.
  const blocks = shown.order.slice(start).filter((block) => block < state.page.blocks.length);
  if (shown.order.length === start && box.tag !== "td" && box.tag !== "th") return null;
  const numbers = { colSpan: box.colspan ?? 1, rowSpan: box.rowspan ?? 1, start: box.start ?? 1 };
  const node = fill(element(box.tag, { ...numbers, first: box.first }), children);
  if (["ul", "ol", "table"].includes(box.tag)) node.dir = direction(leaningOf(blocks));
  const frame =
    box.tag === "table" ? element("div", {}, element("div", { className: "scroll" }, node)) : node;
  const inner = containers.at(-1)?.blocks;
  if (blocks.length > 1 && !(inner?.[0] === blocks[0] && inner.length === blocks.length)) {
    const railed = box.tag === "table" || !IN_TABLE.has(box.tag);
    containers.push({ name: box.name, blocks, node: frame, railed });
  }
  return frame;
}

function build() {
  const { page, label } = state;
  Object.assign(shown, { page, order: [], nodes: new Map(), boxes: new Map() });
  if (!page) return fill(byId("blocks"), []);
  const size = page.blocks.length;
  const numbered = label.extras.map(([after, text], at) => ({ after, text, block: size + at }));
  const [extras, containers] = [Map.groupBy(numbered, ({ after }) => after), []];
  const nodes = [...extraNodes(-1, extras), boxNode(page.root, extras, containers)];
  byId("blocks").dir = direction(leaningOf(shown.order));
  for (const block of shown.order) shown.boxes.set(block, []);
  for (const box of containers.reverse()) {
    const depth = shown.boxes.get(box.blocks[0]).length;
    for (const block of box.blocks) shown.boxes.get(block).push(box);
    if (!box.railed || depth >= MOST_RAILS) continue;
    const title = `${box.name}: ${plural(box.blocks.length, "block")}`;
    box.node.classList.add("box");
    box.node.prepend(element("span", { className: "rail", title, box }));
  }
  const none = element("p", { className: "note" }, "This page has no text.");
  fill(byId("blocks"), shown.order.length ? nodes.filter(Boolean) : [none]);
}

/** Gives whether another page is shown now. */
export function showBlocks() {
  const isNew = shown.page !== state.page;
  if (isNew) build();
  const kept = state.page ? keptBlocks() : new Set();
  for (const [block, node] of shown.nodes) {
    if (node.ariaSelected !== `${kept.has(block)}`) node.ariaSelected = kept.has(block);
  }
  for (const table of byId("blocks").querySelectorAll("table")) {
    table.classList.toggle("layout", state.label.layout.includes(table.first));
  }
  byId("blocks").querySelector(".cursor")?.classList.remove("cursor");
  shown.nodes.get(state.cursor)?.classList.add("cursor");
  byId("blocks").setAttribute("aria-activedescendant", shown.nodes.get(state.cursor)?.id ?? "");
  return isNew;
}
