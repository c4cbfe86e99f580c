// A text on the screen, just as it was given or rendered from Markdown, and the marks in it.

import { element } from "dom";
import { placeUnits, unitName } from "units";
import { unshared, withoutMarkup, wordsOf } from "words";

const RENDERED_AS = {
  code: "pre",
  table: "tr",
  heading: "h1, h2, h3, h4, h5, h6",
  list: "li",
  link: ".link",
  formula: ".math",
};

/** Build the inert elements that reading.py lists. */
function rendered(tree) {
  const open = [element("div", { className: "rendered" })];
  for (const event of tree) {
    if (typeof event === "string") open.at(-1).append(event);
    else if (event) open.push(open.at(-1).appendChild(element(...event)));
    else open.pop();
  }
  for (const part of open[0].children) part.dir = "auto";
  return open[0];
}

/** Each text node below `root`, with its place in the whole text. */
function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) {
    const [node, start] = [walker.currentNode, nodes.at(-1)?.end ?? 0];
    nodes.push({ node, start, end: start + node.length });
  }
  return nodes;
}

/** The index of the node that holds this character. */
function indexAt(nodes, offset) {
  let [low, high] = [0, nodes.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (nodes[middle].end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Wrap stretches that do not overlap. One that crosses elements gets a mark in each of them. */
function wrap(root, stretches, markFor) {
  const nodes = textNodes(root);
  const cuts = Map.groupBy(
    stretches.toSorted((one, other) => one.start - other.start).flatMap((stretch) => {
      const [first, last] = [stretch.start, stretch.end - 1].map((at) => indexAt(nodes, at));
      return nodes.slice(first, last + 1).map((holder) => ({ holder, stretch }));
    }),
    ({ holder }) => holder,
  );
  for (const [{ node, start }, inNode] of cuts) {
    const [text, parts] = [node.data, new DocumentFragment()];
    if (!text.trim()) continue;
    let done = 0;
    for (const { stretch } of inNode) {
      const [from, to] = [Math.max(stretch.start - start, done), stretch.end - start];
      if (to <= from) continue;
      const mark = markFor(stretch);
      mark.classList.toggle("first", stretch.start >= start);
      mark.append(text.slice(from, to));
      parts.append(text.slice(done, from), mark);
      done = to;
    }
    parts.append(text.slice(done));
    node.replaceWith(parts);
  }
}

/** The words that are scored: those of the rendered text, where there is one. */
export function scoredWords({ text, tree }) {
  return wordsOf(tree ? tree.filter((event) => typeof event === "string").join("") : text);
}

/** `source` has a `text`, and a `tree` if that is Markdown. */
export function shownText(source, view) {
  if (source.tree && view !== "raw") return { node: rendered(source.tree), words: scoredWords(source) };
  const node = element("div", { className: source.tree ? "raw" : "plain" }, source.text);
  return { node, words: wordsOf(source.tree ? withoutMarkup(source.text) : source.text) };
}

export function markWords({ node, words }, otherWords, className) {
  wrap(node, unshared(words, otherWords), () => element("mark", { className }));
}

export function markUnits({ node, words }, units, fates) {
  const nodes = textNodes(node);
  const standsIn = (kind, offset) =>
    nodes[indexAt(nodes, offset)].node.parentElement.closest(RENDERED_AS[kind]) !== null;
  const markFor = ({ index, kind, fate }) => {
    const title = [unitName(kind, fate), units[index][2]].filter(Boolean).join(": ");
    const mark = element("mark", { className: `unit ${fate}-unit`, title });
    Object.assign(mark.dataset, { unit: index, name: unitName(kind, fate) });
    return mark;
  };
  // A link may stand in a list item, but units of one kind do not overlap.
  const placed = placeUnits(units, fates, words, standsIn);
  for (const ofKind of Map.groupBy(placed, ({ kind }) => kind).values()) wrap(node, ofKind, markFor);
}
