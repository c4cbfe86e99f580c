// The three panes of an open page: the gold, and the outputs of extractors A and B.

import { byId, element, fill } from "dom";
import { faultLists } from "faults";
import { nextMark, placeIn, returnTo } from "place";
import { markUnits, markWords, scoredWords, shownText } from "text";
import { findWords } from "words";

const FAILURES = {
  error: "The extractor raised an error on this page",
  timeout: "The extractor ran out of time on this page",
  crash: "The extractor crashed on this page",
  limit: "This page or its output is past a limit",
};

const SIDES = ["gold", "a", "b"];
// How far below a pane's edge an example is shown, in pixels.
const EXAMPLE_MARGIN = 48;

// For the open page: what each pane shows, and the reader's place in the gold and in each output.
const showing = new Map();
const places = new Map();

const part = (side, name) => byId(`pane-${side}`).querySelector(`.${name}`);
const note = (text, className = "note") => element("p", { className }, text);

function focusOn(mark) {
  mark.closest(".text").querySelector(".current")?.classList.remove("current");
  mark.classList.add("current");
  mark.scrollIntoView({ block: "nearest" });
}

function showUnit(side, index) {
  for (const pane of [side, "gold"]) {
    const mark = part(pane, "text").querySelector(`[data-unit="${index}"]`);
    if (mark) focusOn(mark);
    // The gold is marked against A, so B's units may have no mark there.
    else if (showing.get(pane)?.source.marks?.[index]) showWord(pane, unitWord(pane, index));
  }
}

function unitWord(side, index) {
  const { source, shown } = showing.get(side);
  return shown.wordAt(source.marks[index][0][0]);
}

function showWord(side, word) {
  returnTo(part(side, "text"), showing.get(side).shown, { word, above: EXAMPLE_MARGIN });
}

/** `source` is the gold or an output. A list of faults that was open stays open. */
function fillPane(side, notes, source, shown, faults = []) {
  const open = part(side, "faults").querySelector("[open]")?.className;
  for (const list of faults.filter(Boolean)) list.open = list.className === open;
  fill(part(side, "why"), notes.filter(Boolean));
  fill(part(side, "faults"), faults);
  fill(part(side, "text"), shown ? [shown.node] : []);
  if (shown) showing.set(side, { source, shown });
  else showing.delete(side);
}

/** Call this before anything moves the panes. A hidden pane has no place to note. */
export function notePlaces() {
  for (const [side, { source, shown }] of showing) {
    const pane = part(side, "text");
    if (pane.clientHeight) places.set(source, placeIn(pane, shown));
  }
}

/** Why a pane is empty, or is not what one would expect. */
function outputNotes(output, status) {
  if (!output) return [note("This run was saved without its texts.")];
  const { succeeded, text, tree, error, unrendered, pageProblem } = output;
  const cause = error ? `: ${error}` : ".";
  const isBlank = tree?.every((event) => typeof event !== "string" || !event.trim());
  return [
    !succeeded && note(`${FAILURES[status] ?? status}${cause}`, "error"),
    succeeded && !text.trim() && note("The extractor ran, and returned no text for this page."),
    text.trim() && isBlank && note("This Markdown renders to no text. See it raw."),
    unrendered && note(`This Markdown is shown raw, because ${unrendered}.`),
    pageProblem && note(`Blocks are not judged here: ${pageProblem}.`),
  ];
}

function showOutput({ side, output, status }, gold, view, against) {
  if (!output) return fillPane(side, outputNotes(output));
  const shown = shownText(output, view);
  if (against) markWords(shown, against.words, against.className);
  markUnits(shown, gold.units, output.missed, output.marks);
  const faults = faultLists(side, gold, output, (index) => showUnit(side, index));
  fillPane(side, outputNotes(output, status), output, shown, faults);
}

const goldSource = (gold) => ({ text: gold.tree ? gold.markdown : gold.text, tree: gold.tree });
const wordsOfOutput = (output) => (output.succeeded ? scoredWords(output) : []);

function showGold(gold, output, view) {
  const shown = shownText(goldSource(gold), view);
  if (output) markWords(shown, wordsOfOutput(output), "lost");
  if (output) markUnits(shown, gold.units, output.missed, gold.marks);
  const isEmpty = !gold.text.trim() && !gold.markdown;
  fillPane("gold", [isEmpty && note("The gold says that this page has no article.")], gold, shown);
}

/**
 * Each of `sides` has its name, an `output` unless the run has no texts, and a `status`.
 * A text that is shown for the first time opens at the `example`, if it has that.
 */
export function showPanes(gold, sides, view, eachOther, example) {
  const goldWords = gold.text === undefined ? null : scoredWords({ text: gold.text });
  if (goldWords) showGold(gold, sides[0].output, view);
  sides.forEach((own, at) => {
    const other = sides[1 - at]?.output;
    const against = eachOther
      ? other && { words: wordsOfOutput(other), className: "only" }
      : goldWords && { words: goldWords, className: "leaked" };
    showOutput(own, gold, view, against);
  });
  for (const [side, { source, shown }] of showing) {
    const word = places.has(source) ? -1 : findWords(shown.scored, example);
    if (word >= 0) showWord(side, word);
    else returnTo(part(side, "text"), shown, places.get(source));
  }
}

/** `remedy` makes a control to show below the `error`. */
export function clearPanes(error, remedy) {
  places.clear();
  for (const side of SIDES) {
    fillPane(side, error ? [note(error, "error"), element("p", {}, remedy())] : []);
  }
}

for (const side of SIDES) {
  part(side, "next-mark").onclick = () => focusOn(nextMark(part(side, "text")));
}
