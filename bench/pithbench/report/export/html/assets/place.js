// The reader's place in a pane: the first scored word in view. It holds across views of a text.

import { rangeAt, textNodes } from "text";
import { firstWhere } from "words";

const topOf = (nodes, word) => rangeAt(nodes, word.start).getBoundingClientRect().top;

/** Null at the very top. `above` is how far below the pane's edge the word stands. */
export function placeIn(pane, { node, scored }) {
  if (!pane.scrollTop || !scored.length) return null;
  const [nodes, edge] = [textNodes(node), pane.getBoundingClientRect().top];
  const first = firstWhere(scored, (word) => topOf(nodes, word) >= edge);
  const word = Math.min(first, scored.length - 1);
  return { word, above: topOf(nodes, scored[word]) - edge };
}

export function returnTo(pane, { node, scored }, place) {
  pane.scrollTop = 0;
  if (!place || !scored[place.word]) return;
  const top = topOf(textNodes(node), scored[place.word]);
  pane.scrollTop = top - pane.getBoundingClientRect().top - place.above;
}

/** The mark after the current one if that is in view, or else the first from the pane's top on. */
export function nextMark(pane) {
  const marks = [...pane.querySelectorAll("mark.first")];
  const { top, bottom } = pane.getBoundingClientRect();
  const current = marks.findIndex((mark) => mark.classList.contains("current"));
  const box = marks[current]?.getBoundingClientRect();
  if (box && box.bottom > top && box.top < bottom) return marks[(current + 1) % marks.length];
  return marks.find((mark) => mark.getBoundingClientRect().top >= top) ?? marks[0];
}
