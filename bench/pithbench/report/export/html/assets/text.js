// A text on the screen, just as it was given or rendered from Markdown, and the marks in it.

import { element } from "dom";
import { unitName } from "units";
import { counterparts, firstWhere, unshared, withoutMarkup, wordsOf } from "words";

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
export function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) {
    const [node, start] = [walker.currentNode, nodes.at(-1)?.end ?? 0];
    nodes.push({ node, start, end: start + node.length });
  }
  return nodes;
}

/** The index of the node that holds this character. */
const indexAt = (nodes, offset) =>
  Math.min(firstWhere(nodes, ({ end }) => end > offset), nodes.length - 1);

/** The character at this offset of the whole text. */
export function rangeAt(nodes, offset) {
  const [{ node, start }, range] = [nodes[indexAt(nodes, offset)], new Range()];
  range.setStart(node, offset - start);
  range.setEnd(node, Math.min(offset - start + 1, node.length));
  return range;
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
  const begun = new Set();
  for (const [{ node, start }, inNode] of cuts) {
    const [text, parts] = [node.data, new DocumentFragment()];
    if (!text.trim()) continue;
    let done = 0;
    for (const { stretch } of inNode) {
      const [from, to] = [Math.max(stretch.start - start, done), stretch.end - start];
      if (to <= from) continue;
      const mark = markFor(stretch);
      // The stretches of a unit share its index, and only the first mark of all has the badge.
      mark.classList.toggle("first", !begun.has(stretch.index ?? stretch));
      begun.add(stretch.index ?? stretch);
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

/**
 * `source` has a `text`, and a `tree` if that is Markdown. `words` are those that are shown, and
 * `scored` has one of them for each scored word. `wordAt` and `stretchOf` take offsets in the
 * scored text, and give the index of a word and a stretch of the shown text.
 */
export function shownText(source, view) {
  const own = scoredWords(source);
  const wordAt = (offset) => Math.min(firstWhere(own, ({ end }) => end > offset), own.length - 1);
  if (!source.tree || view !== "raw") {
    const node = source.tree ? rendered(source.tree) : element("div", { className: "plain" }, source.text);
    return { node, words: own, scored: own, wordAt, stretchOf: (start, end) => ({ start, end }) };
  }
  const words = wordsOf(withoutMarkup(source.text));
  const scored = counterparts(own, words);
  const stretchOf = (start, end) => {
    const [first, last] = [wordAt(start), firstWhere(own, (word) => word.start >= end) - 1];
    return scored[first] && first <= last ? { start: scored[first].start, end: scored[last].end } : null;
  };
  return { node: element("div", { className: "raw" }, source.text), words, scored, wordAt, stretchOf };
}

export function markWords({ node, words }, otherWords, className) {
  wrap(node, unshared(words, otherWords), () => element("mark", { className }));
}

/** `marks` has the stretches of each unit in the scored text, by the unit's index. */
export function markUnits({ node, stretchOf }, units, fates, marks = {}) {
  const markFor = ({ index, kind, fate }) => {
    const title = [unitName(kind, fate), units[index][2]].filter(Boolean).join(": ");
    const mark = element("mark", { className: `unit ${fate}-unit`, title });
    Object.assign(mark.dataset, { unit: index, name: unitName(kind, fate) });
    return mark;
  };
  // A link may stand in a list item, but units of one kind do not overlap.
  const placed = Object.entries(fates).flatMap(([index, fate]) =>
    (marks[index] ?? [])
      .map(([start, end]) => stretchOf(start, end))
      .filter(Boolean)
      .map((stretch) => ({ ...stretch, index, fate, kind: units[index][0] })),
  );
  for (const ofKind of Map.groupBy(placed, ({ kind }) => kind).values()) wrap(node, ofKind, markFor);
}
