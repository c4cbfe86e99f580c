// The three panes of an open page: the gold, and the outputs of extractors A and B.

import { byId, element, fill } from "dom";
import { faultLists } from "faults";
import { markUnits, markWords, scoredWords, shownText } from "text";

const FAILURES = {
  error: "The extractor raised an error on this page",
  timeout: "The extractor ran out of time on this page",
  crash: "The extractor crashed on this page",
  limit: "This page or its output is past a limit",
};

const part = (side, name) => byId(`pane-${side}`).querySelector(`.${name}`);
const note = (text, className = "note") => element("p", { className }, text);

function focusOn(mark) {
  mark.closest(".text").querySelector(".current")?.classList.remove("current");
  mark.classList.add("current");
  mark.scrollIntoView({ block: "nearest" });
}

function showUnit(side, index) {
  for (const pane of side === "a" ? ["gold", side] : [side]) {
    const mark = part(pane, "text").querySelector(`[data-unit="${index}"]`);
    if (mark) focusOn(mark);
  }
}

function fillPane(side, notes, shown, faults = []) {
  fill(part(side, "why"), notes.filter(Boolean));
  fill(part(side, "faults"), faults);
  fill(part(side, "text"), shown ? [shown.node] : []).scrollTop = 0;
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
  if (!output) return fillPane(side, outputNotes(output), null);
  const shown = shownText(output, view);
  if (against) markWords(shown, against.words, against.className);
  const broken = Object.entries(output.missed).filter(([, fate]) => fate === "broken");
  if (broken.length) markUnits(shown, gold.units, Object.fromEntries(broken));
  const faults = faultLists(side, gold, output, (index) => showUnit(side, index));
  fillPane(side, outputNotes(output, status), shown, faults);
}

const goldSource = (gold) => ({ text: gold.tree ? gold.markdown : gold.text, tree: gold.tree });
const wordsOfOutput = (output) => (output.succeeded ? scoredWords(output) : []);

function showGold(gold, output, view) {
  const shown = shownText(goldSource(gold), view);
  if (output) markWords(shown, wordsOfOutput(output), "lost");
  if (output && gold.units) markUnits(shown, gold.units, output.missed);
  const isEmpty = !gold.text.trim() && !gold.markdown;
  fillPane("gold", [isEmpty && note("The gold says that this page has no article.")], shown);
}

/** Each of `sides` has its name, an `output` unless the run has no texts, and a `status`. */
export function showPanes(gold, sides, view, eachOther) {
  const goldWords = gold.text === undefined ? null : scoredWords({ text: gold.text });
  if (goldWords) showGold(gold, sides[0].output, view);
  sides.forEach((own, at) => {
    const other = sides[1 - at]?.output;
    const against = eachOther
      ? other && { words: wordsOfOutput(other), className: "only" }
      : goldWords && { words: goldWords, className: "leaked" };
    showOutput(own, gold, view, against);
  });
}

export function clearPanes(message, className) {
  for (const side of ["gold", "a", "b"]) fillPane(side, [message && note(message, className)], null);
}

for (const side of ["gold", "a", "b"]) {
  part(side, "next-mark").onclick = () => {
    const marks = [...part(side, "text").querySelectorAll("mark.first")];
    const current = marks.findIndex((mark) => mark.classList.contains("current"));
    focusOn(marks[(current + 1) % marks.length]);
  };
}
