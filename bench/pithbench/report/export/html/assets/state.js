// The one state of the report. It lives in the address, and all that is shown follows from it.

import { DATA } from "data";

export const DEFAULTS = Object.freeze({
  corpus: "",
  search: "",
  tag: [],
  outcome: "",
  most: "",
  least: "",
  metric: "",
  a: "",
  b: "",
  sort: "",
  order: "",
  rows: "",
  page: null,
  against: "gold",
  view: "rendered",
  at: "", // The part of the report to scroll to.
  by: "", // "position" if a link of the first release led to the page.
});

export const state = { ...DEFAULTS };

let show = () => {};

/** The address of the view with these changes. */
export function address(changes) {
  const pairs = Object.entries({ ...state, by: "", ...changes }).flatMap(([name, value]) =>
    value === DEFAULTS[name] ? [] : [value].flat().map((each) => [name, each]),
  );
  return `#${new URLSearchParams(pairs)}`;
}

/** Back undoes a change, unless it is made with `replace`. */
export function update(changes, { replace = false } = {}) {
  const next = address(changes);
  if (next !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", next);
  readAddress();
  show();
}

/** A plain anchor such as #tables-CORPUS, or the first release's #page-CORPUS-POSITION. */
function fromAnchor(hash) {
  const [, part, number, position] = hash.match(/^#([a-z]+)-(\d+)(?:-(\d+))?$/) ?? [];
  if (hash === "#answers" || hash === "#pages") return { at: hash.slice(1) };
  const corpus = DATA.corpora[number];
  if (!corpus) return null;
  if (part !== "page") return { corpus: corpus.name, at: part === "pages" ? part : hash.slice(1) };
  const page = corpus.ids[position] ?? `at position ${position}`;
  return { corpus: corpus.name, page, at: "pages", by: "position" };
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(DEFAULTS)) {
    state[name] = Array.isArray(value) ? given.getAll(name) : (given.get(name) ?? value);
  }
  const anchored = fromAnchor(location.hash);
  Object.assign(state, anchored);
  if (anchored) history.replaceState(null, "", address(anchored));
}

/** Call `onChange` now and after each change, with true if the change came from the address. */
export function follow(onChange) {
  show = () => onChange(false);
  const onAddress = () => {
    readAddress();
    onChange(true);
  };
  addEventListener("popstate", onAddress);
  onAddress();
}
