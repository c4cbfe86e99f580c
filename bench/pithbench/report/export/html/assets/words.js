// Find the words of one text that another lacks. This is for the eye; no figure depends on it.

import { DATA } from "data";

const WORD = new RegExp(DATA.wordPattern, "gv");
// The scorer reads a word across these, and some extractors drop them.
const INVISIBLE = /^[\u00ad\u200c\u200d\u2060]+$/;
const RUN_WORDS = 3;
// Raw Markdown may have this many words in a row that are not rendered, as in its front matter.
const MOST_UNRENDERED = 500;
// Link targets, images, tags, the language of a fence, and the numbers of a list.
const MARKUP =
  /!\[[^\][\n]*(?=\]\()|\]\([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\)|<\/?[a-z][^<>\n]*>|(?:```|~~~)\w+|^[ >]*\d+[.)] |&#?\w+;|(?<![\p{L}\p{N}\\_])_+|(?<![\\_])_+(?![\p{L}\p{N}_])/gmu;

/** Raw Markdown with its markup blanked out, since markup is not scored as words. */
export const withoutMarkup = (text) => text.replace(MARKUP, (markup) => " ".repeat(markup.length));

/** Each word's place in `text`, its form for comparing, and whether it opens a line. */
export function wordsOf(text) {
  const words = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const [last, end] = [words.at(-1), start + word.length];
    const gap = text.slice(last?.end ?? 0, start);
    const folded = word.normalize("NFKC").toLowerCase();
    if (last && INVISIBLE.test(gap)) Object.assign(last, { end, folded: last.folded + folded });
    else words.push({ start, end, folded, opensLine: !last || gap.includes("\n") });
  }
  return words;
}

/** The first index at which `test` holds, where it holds for all that follow. */
export function firstWhere(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each rendered word, the same word in the raw Markdown, or else the next one there. */
export function counterparts(rendered, raw) {
  const same = (at, own) => raw[at]?.folded === rendered[own]?.folded;
  let next = 0;
  return (raw.length ? rendered : []).map((_, own) => {
    for (let at = next; at < Math.min(next + MOST_UNRENDERED, raw.length); at++) {
      const isNear = at - next < RUN_WORDS;
      if (same(at, own) && (isNear || (same(at + 1, own + 1) && same(at + 2, own + 2)))) {
        next = at + 1;
        return raw[at];
      }
    }
    return raw[Math.min(next, raw.length - 1)];
  });
}

/** The index at which `words` have those of a quotation, or -1. Its last may be cut off. */
export function findWords(words, quotation) {
  const wanted = wordsOf(quotation).slice(0, quotation.endsWith("…") ? -1 : undefined);
  const startsAt = (_, at) => wanted.every(({ folded }, step) => words[at + step]?.folded === folded);
  return wanted.length ? words.findIndex(startsAt) : -1;
}

/** The runs of words, and the short lines, by which a text can be found in another. */
function phrasesOf(words) {
  const phrases = [];
  const add = (from, to) =>
    phrases.push({ from, to, key: words.slice(from, to).map((word) => word.folded).join(" ") });
  let lineStart = 0;
  for (let next = 1; next <= words.length; next++) {
    if (next >= RUN_WORDS) add(next - RUN_WORDS, next);
    if (next === words.length || words[next].opensLine) {
      if (next - lineStart < RUN_WORDS) add(lineStart, next);
      lineStart = next;
    }
  }
  return phrases;
}

/** The stretches of `own` that `other` lacks, by their characters. Both are lists of words. */
export function unshared(own, other) {
  const unused = new Map();
  for (const { key } of phrasesOf(other)) unused.set(key, (unused.get(key) ?? 0) + 1);
  const shared = new Array(own.length).fill(false);
  const phrases = phrasesOf(own);
  // Where `other` has fewer copies of a phrase, those amid shared text are the ones that it has.
  const isFound = (at) => unused.has(phrases[at]?.key);
  const support = new Map(phrases.map((phrase, at) => [phrase, isFound(at - 1) + isFound(at + 1)]));
  for (const { from, to, key } of phrases.toSorted((a, b) => support.get(b) - support.get(a))) {
    if (!unused.get(key)) continue;
    unused.set(key, unused.get(key) - 1);
    shared.fill(true, from, to);
  }
  const stretches = [];
  own.forEach(({ start, end }, at) => {
    if (shared[at]) return;
    if (at && !shared[at - 1]) stretches.at(-1).end = end;
    else stretches.push({ start, end });
  });
  return stretches;
}
