// Find the gold's units of structure in a text. A run stores their words, but not their places.

import { wordsOf } from "words";

const NOUNS = {
  code: "code block",
  table: "table row",
  heading: "heading",
  list: "list item",
  link: "link",
  formula: "formula",
};
// As for the scorer, this many letters at either end are a trace of a unit.
const TRACE_LETTERS = 30;
const MOST_TRIES = 200;

export const unitName = (kind, fate) => `${fate} ${NOUNS[kind] ?? kind}`;

const lettersOf = (words) => words.map((word) => word.folded).join("");

/** A function that gives the first and last word of each copy of some letters, from a word on. */
function finder(words) {
  const letters = lettersOf(words);
  const wordAt = new Uint32Array(letters.length);
  const starts = [0];
  words.forEach(({ folded }, at) => {
    starts.push(starts[at] + folded.length);
    wordAt.fill(at, starts[at], starts[at + 1]);
  });
  return function* (wanted, from) {
    let at = starts[from] - 1;
    for (let tries = 0; wanted && tries < MOST_TRIES; tries++) {
      if ((at = letters.indexOf(wanted, at + 1)) < 0) return;
      const [first, last] = [wordAt[at], wordAt[at + wanted.length - 1]];
      yield { first, last, whole: starts[first] === at && starts[last + 1] === at + wanted.length };
    }
  };
}

/**
 * The stretch of each unit whose index is a key of `fates`, if it can be found among `words`.
 * `standsIn(kind, offset)` says whether the text there is rendered as such a unit.
 *
 * Units of a kind come in the order of the text, so the kept ones are followed too.
 */
export function placeUnits(units, fates, words, standsIn) {
  const copies = finder(words);
  const [next, taken, stretches] = [{}, new Set(), []];
  const lastMissed = Number(Object.keys(fates).at(-1) ?? -1);
  units.slice(0, lastMissed + 1).forEach(([kind, text], index) => {
    const letters = lettersOf(wordsOf(text));
    const isLine = ({ first, last }) => words[first].opensLine && (words[last + 1]?.opensLine ?? true);
    const inline = kind === "link" || kind === "formula";
    const fit = (copy) =>
      copy.whole + (!inline && isLine(copy)) + standsIn(kind, words[copy.first].start);
    const best = (wanted) => {
      const found = [...copies(wanted, next[kind] ?? 0), ...copies(wanted, 0)];
      const free = found.filter(({ first }) => !taken.has(`${kind} ${first}`));
      return free.reduce((one, other) => (fit(other) > fit(one) ? other : one), free[0]);
    };
    const copy =
      best(letters) ?? best(letters.slice(0, TRACE_LETTERS)) ?? best(letters.slice(-TRACE_LETTERS));
    if (!copy) return;
    next[kind] = copy.last + 1;
    taken.add(`${kind} ${copy.first}`);
    const [{ start }, { end }] = [words[copy.first], words[copy.last]];
    if (fates[index]) stretches.push({ start, end, index, kind, fate: fates[index] });
  });
  return stretches;
}
