// What the scorer found wrong with an output, as folding lists.

import { element, fill, plural } from "dom";
import { unitName } from "units";

/** Of a pane's lists, one is open at a time. An entry is [label, text], and perhaps an action. */
function faultList(side, className, summary, entries) {
  if (!entries.length) return "";
  const items = entries.map(([label, text, onclick]) =>
    element("li", {}, element(onclick ? "button" : "b", { onclick }, label), " ", text),
  );
  const list = fill(element("ul", {}), items);
  return element("details", { className, name: side }, element("summary", {}, summary), list);
}

function snippetFaults(wanted = [], unwanted = [], holds) {
  return [
    ...wanted.filter((snippet) => !holds(snippet)).map((snippet) => ["missing", snippet]),
    ...unwanted.filter(holds).map((snippet) => ["unwanted", snippet]),
  ];
}

function wrongSnippets(gold, output) {
  const collapse = (string) => string.trim().replace(/\s+/g, " ");
  const strings = output.tree?.filter((event) => typeof event === "string") ?? [output.text];
  const [raw, text] = output.succeeded ? [output.text, collapse(strings.join(""))] : ["", ""];
  return [
    ...snippetFaults(gold.with, gold.without, (each) => text !== "" && text.includes(collapse(each))),
    ...snippetFaults(gold.markdown_with, gold.markdown_without, (each) => raw.includes(each)),
  ];
}

/** `showUnit` is called with a unit's index. */
export function faultLists(side, gold, output, showUnit) {
  const units = (fate) =>
    Object.keys(output.missed)
      .filter((index) => output.missed[index] === fate)
      .map((index) => {
        const [kind, text, detail] = gold.units[index];
        return [unitName(kind, fate), detail ? `${text} (${detail})` : text, () => showUnit(index)];
      });
  return [
    ["leaked", "leaked block", output.leaked],
    ["lost", "lost block", output.lost],
    ["broken-units", "broken unit", units("broken")],
    ["lost-units", "lost unit", units("lost")],
    ["snippets", "wrong snippet", wrongSnippets(gold, output)],
  ].map(([name, noun, entries]) => faultList(side, name, plural(entries.length, noun), entries));
}
