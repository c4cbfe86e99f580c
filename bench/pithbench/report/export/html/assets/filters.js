// The controls above the list. They show the state and change it, and hold none of their own.

import { DATA } from "data";
import { byId, element, fill, offer } from "dom";
import { passOver, whileKeyMoves } from "keys";
import { choosing } from "query";
import { DEFAULTS, state, update } from "state";

const TYPED = ["search", "most", "least"];
const NO_FILTER = { search: "", tag: [], outcome: "", cause: "", most: "", least: "" };

const field = (name) => byId("filters").elements[name];

/** A change to the list starts it from its top, and makes the address lead there. */
export const changeList = (changes, options) =>
  update({ rows: "", at: "pages", ...changes }, options);

function tagOptions(corpus) {
  const pages = Map.groupBy(corpus.tags.flat(), (tag) => tag);
  return [...pages.keys()]
    .filter((tag) => !state.tag.includes(tag))
    .sort()
    .map((tag) => [tag, `${tag} (${pages.get(tag).length})`]);
}

function chip(tag) {
  const onclick = () => changeList({ tag: state.tag.filter((other) => other !== tag) });
  const ariaLabel = `Remove ${tag}`;
  return element("button", { type: "button", className: "tag", ariaLabel, onclick }, `${tag} ×`);
}

function showChoice({ corpus, metric, a, b, cause }) {
  const names = corpus.extractors.map(({ key, label }) => [key, label]);
  offer(field("corpus"), DATA.corpora.map(({ name, title }) => [name, title]), corpus.name);
  offer(field("metric"), corpus.metrics.map(({ name }) => [name, name]), metric?.name);
  offer(field("a"), [["", "all"], ...names], a?.key ?? "");
  offer(field("b"), [["", "none"], ...names], b?.key ?? "");
  field("corpus").onchange = ({ target }) =>
    changeList({ ...DEFAULTS, corpus: target.value, a: state.a, b: state.b, at: "pages" });
  passOver(field("a"), b);
  passOver(field("b"), a);
  field("a").onchange = ({ target: { value } }) => {
    const chosen = value ? choosing("a", value, a, b) : { a: "", b: "" };
    const kept = !value || cause?.extractor === value;
    changeList({ ...chosen, sort: "", order: "", cause: kept ? state.cause : "" });
  };
  field("b").onchange = ({ target: { value } }) => {
    const first = a ?? corpus.extractors.find(({ key }) => key !== value);
    const second = b ?? corpus.extractors.find((each) => each !== first);
    const chosen = value ? { ...choosing("b", value, first, second), against: "each-other" } : { b: "" };
    changeList({ ...chosen, sort: "", order: "" });
  };
}

/** Those of extractor A, or of all. Choosing one makes its extractor A. */
function showCauses({ corpus, a, b, cause }) {
  const offered = corpus.causes.filter((each) => !a || each.extractor === a.key || each === cause);
  const named = (each) => [each.key, each.extractor === a?.key ? each.name : each.key];
  offer(field("cause"), [["", "any"], ...offered.map(named)], cause?.key ?? "");
  field("cause").onchange = ({ target: { value } }) => {
    const chosen = offered.find(({ key }) => key === value);
    const sides = chosen && choosing("a", chosen.extractor, a, b);
    changeList({ ...sides, cause: value, sort: "", order: "" });
  };
}

export function showFilters(view) {
  const { corpus, metric } = view;
  showChoice(view);
  showCauses(view);
  offer(field("tag"), [["", "choose…"], ...tagOptions(corpus)], "");
  field("add").hidden = true;
  for (const name of [...TYPED, "outcome"]) {
    if (field(name).value !== state[name]) field(name).value = state[name];
  }
  const needed = {
    corpus: DATA.corpora.length > 1,
    metric: corpus.metrics.length > 1,
    tag: corpus.tags.some((tags) => tags.length),
    cause: corpus.causes.length,
    most: metric,
    b: corpus.extractors.length > 1,
    least: corpus.extractors.length > 1,
  };
  for (const name in needed) field(name).closest("label").hidden = !needed[name];
  fill(byId("chosen-tags"), state.tag.map(chip));
  field("clear").hidden = !Object.keys(NO_FILTER).some((name) => state[name].length);
}

for (const name of TYPED) {
  // What is typed in one go is one step of the history.
  let typedAt = null;
  field(name).oninput = ({ target }) => {
    changeList({ [name]: target.value }, { replace: typedAt === location.hash });
    typedAt = location.hash;
  };
}
for (const name of ["outcome", "metric"]) {
  field(name).onchange = ({ target }) => changeList({ [name]: target.value });
}

// A tag that is picked from the open list is added. One that keys have moved to waits for Enter.
let byKey = false;
const addTag = () => changeList({ tag: [...state.tag, field("tag").value] });
whileKeyMoves(field("tag"), () => (byKey = true), () => (byKey = false));
field("tag").onchange = ({ target }) => {
  field("add").hidden = !target.value;
  if (target.value && !byKey) addTag();
};
field("tag").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.value) return;
  event.preventDefault();
  addTag();
});
field("add").onclick = () => {
  addTag();
  field("tag").focus();
};
field("clear").onclick = () => changeList(NO_FILTER);
byId("filters").onsubmit = (event) => event.preventDefault();
