// From the state to what it names: the corpus, the extractors, the columns and the pages in order.

import { DATA, decimals, disagreementOf, figures, isFailure } from "data";

const OUTCOMES = new Map([["failed", isFailure], ["empty", (status) => status === "empty"]]);

function mean(values) {
  const known = values.filter((value) => value !== null);
  return known.length ? known.reduce((sum, value) => sum + value) / known.length : null;
}

const signed = (value) => (value > 0 ? "+" : "") + decimals(value);

/** Each column has a value to sort by, and the direction that puts the worst first. */
function columnsOf({ corpus, metric, a, b, cause, scores, disagreement }) {
  const { extractors, ids } = corpus;
  const ofExtractor = (extractor) => {
    const score = scores(extractor);
    return {
      key: `of:${extractor.key}`,
      name: extractor.label + (metric?.standings[extractor.key] ?? ""),
      value: (page) => (isFailure(extractor.statuses[page]) ? -1 : score(page)),
      direction: 1,
      extractor,
      score,
    };
  };
  const all = extractors.map(scores);
  const [ofA, ofB] = [a, b].map((each) => each && scores(each));
  const minus = (x, y) => (x === null || y === null ? null : Number((x - y).toFixed(3)));
  const difference = (page) => minus(ofA(page), ofB(page));
  const size = (page) => difference(page) && Math.abs(difference(page));
  const toBest = (page) => minus(Math.max(...all.map((score) => score(page))), ofA(page));
  const average = (page) => mean(all.map((score) => score(page)));
  const failures = (page) => extractors.filter((each) => isFailure(each.statuses[page])).length;
  const anyFailed = extractors.some(({ statuses }) => Object.values(statuses).some(isFailure));
  const figure = (key, value, direction, more) => ({ key, name: key, value, direction, ...more });
  return [
    figure("page", (page) => ids[page], 1),
    cause && figure("recovers", (page) => cause.pages[page]?.[0] ?? null, -1),
    ...[a, b].filter(Boolean).map(ofExtractor),
    metric && b && figure("difference", difference, 1, { name: "A − B", text: signed }),
    extractors.length > 1 && figure("disagreement", disagreement, -1),
    metric && b && figure("gap", size, -1, { name: "size of gap" }),
    metric && a && !b && all.length > 1 && figure("gap", toBest, -1, { name: "gap to best" }),
    metric && figure("mean", average, 1),
    anyFailed && figure("failed", failures, -1, { text: String }),
    ...extractors.filter((each) => each !== a && each !== b).map(ofExtractor),
  ].filter(Boolean);
}

/** Values of one tag are alternatives, and every tag that is named must match. */
function tagTest(wanted) {
  const groups = [...Map.groupBy(wanted, (tag) => tag.split("=")[0]).values()];
  return (tags) => groups.every((group) => group.some((tag) => tags.includes(tag)));
}

function matchingPages(state, { corpus, a, b, cause, scores, disagreement }) {
  const terms = state.search.toLowerCase().split(/\s+/).filter(Boolean);
  const hasTerms = (page) => {
    const parts = [corpus.ids[page], corpus.titles[page], corpus.urls[page], ...corpus.tags[page]];
    const text = parts.join(" ").toLowerCase();
    return terms.every((term) => text.includes(term));
  };
  const extractors = a ? [a] : corpus.extractors;
  const watched = b ? [a, b] : extractors;
  const all = extractors.map(scores);
  const [hasTags, outcome] = [tagTest(state.tag), OUTCOMES.get(state.outcome)];
  const [most, least] = [state.most, state.least].map(parseFloat);
  return [...corpus.ids.keys()].filter(
    (page) =>
      hasTags(corpus.tags[page]) &&
      (!cause || page in cause.pages) &&
      (!terms.length || hasTerms(page)) &&
      (!outcome || watched.some(({ statuses }) => outcome(statuses[page]))) &&
      (Number.isNaN(most) || (mean(all.map((score) => score(page))) ?? Infinity) <= most) &&
      (Number.isNaN(least) || (disagreement(page) ?? -Infinity) >= least),
  );
}

/** Pages without a value come last in either direction. */
function sorted(pages, column, direction) {
  const values = new Map(pages.map((page) => [page, column.value(page)]));
  return pages.sort((first, second) => {
    const [a, b] = [values.get(first), values.get(second)];
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * ((a > b) - (a < b));
  });
}

/** `missing` names what the address asks for and this report lacks. `page` is -1 for none. */
export function query(state) {
  const named = DATA.corpora.find(({ name }) => name === state.corpus);
  const corpus = named ?? DATA.corpora[0];
  const find = (key) => corpus.extractors.find((extractor) => extractor.key === key);
  const [a, b] = new Set([state.a, state.b].map(find).filter(Boolean));
  const metric = corpus.metrics.find(({ name }) => name === state.metric) ?? corpus.metrics[0];
  const scores = (extractor) => figures(extractor.scores[metric?.name]);
  const disagreement = b ? disagreementOf(corpus, a, b) : figures(corpus.disagreement);
  const cause = corpus.causes.find(({ key }) => key === state.cause);
  const chosen = { corpus, metric, a, b, cause, scores, disagreement };

  const columns = columnsOf(chosen);
  const sort = [state.sort, "recovers", "difference", metric && `of:${a?.key}`, "mean", "disagreement", "page"]
    .map((key) => columns.find((column) => column.key === key))
    .find(Boolean);
  const direction = state.order === "up" ? 1 : state.order === "down" ? -1 : sort.direction;
  const pages = sorted(matchingPages(state, chosen), sort, direction);
  const page = state.corpus && !named ? -1 : corpus.ids.indexOf(state.page);
  const missing = [
    state.corpus && !named && `corpus ${state.corpus}`,
    ...[state.a, state.b].map((key) => key && !find(key) && `extractor ${key}`),
    state.cause && !cause && `cause ${state.cause}`,
    state.page !== null && page < 0 && `page ${state.page}`,
  ].filter(Boolean);
  return { ...chosen, columns, sort, direction, pages, page, missing };
}

/** The change that makes `key` extractor A or B. If it is the other one now, the two swap. */
export function choosing(side, key, a, b) {
  const now = { a: a?.key ?? "", b: b?.key ?? "" };
  const other = side === "a" ? "b" : "a";
  return { [side]: key, [other]: key && now[other] === key ? now[side] : now[other] };
}

/** That change, with the list sorted as it is. A swap turns A − B round, and so its order too. */
export function keepingOrder({ a, b, sort, direction }, choice) {
  const turns = sort.key === "difference" && choice.a === b?.key && choice.b === a?.key;
  const wanted = turns ? -direction : direction;
  const order = wanted === sort.direction ? "" : wanted > 0 ? "up" : "down";
  return { ...choice, sort: sort.key, order };
}
