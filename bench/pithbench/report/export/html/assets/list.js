// The list of a corpus's pages. Only the rows asked for are built.

import { decimals, isFailure } from "data";
import { byId, element, fill, plural } from "dom";
import { changeList } from "filters";
import { choosing, keepingOrder } from "query";
import { address, state, update } from "state";

const ROWS_AT_ONCE = 50;

export const isNarrow = matchMedia("(max-width: 700px)");

/** A SPEC as nodes that wrap at its punctuation. */
const wrappable = (spec) =>
  spec.split(/(?<=[,@:=_/])/).flatMap((part) => [part, element("wbr", {})]);

const linkTo = ({ corpus }, page, more) =>
  address({ corpus: corpus.name, page: corpus.ids[page], at: "pages", ...more });

function pageCell(view, page) {
  const { ids, titles, urls, tags } = view.corpus;
  const href = linkTo(view, page);
  const name = titles[page] || urls[page] || ids[page];
  const about = [
    element("span", { className: "id", title: ids[page] }, ids[page]),
    titles[page] && urls[page] && element("span", { className: "url", title: urls[page] }, urls[page]),
  ];
  const chips = tags[page].map((tag) => {
    const onclick = () => changeList({ tag: [...new Set([...state.tag, tag])] });
    return element("button", { className: "tag", tabIndex: -1, onclick }, tag);
  });
  return element(
    "td",
    { className: "page" },
    element("a", { href, title: name, dir: "auto" }, name),
    element("div", { className: "note" }, ...about),
    element("div", { className: "tags", title: tags[page].join(" ") }, ...chips),
  );
}

/** It opens the page with that extractor as A. */
function extractorCell(view, { extractor, score }, page) {
  const status = extractor.statuses[page];
  const href = linkTo(view, page, keepingOrder(view, choosing("a", extractor.key, view.a, view.b)));
  const text = status ?? (view.metric ? decimals(score(page)) : "ok");
  const cell = element("td", { className: "number" }, element("a", { href, tabIndex: -1 }, text));
  cell.classList.toggle("error", isFailure(status));
  if (score(page) !== null) cell.style.setProperty("--shortfall", 1 - score(page));
  return cell;
}

function cell(view, column, page) {
  if (column.key === "page") return pageCell(view, page);
  if (column.extractor) return extractorCell(view, column, page);
  return element("td", { className: "number" }, (column.text ?? decimals)(column.value(page)));
}

/** Sorting by an extractor chooses it, so that its pages open marked against it. */
function heading({ sort, direction, a, b }, column) {
  const onclick = () => {
    const order = column !== sort ? "" : direction > 0 ? "down" : "up";
    const chosen = column.extractor && choosing("a", column.extractor.key, a, b);
    changeList({ sort: column.key, order, ...chosen });
    byId("list").querySelector("[aria-sort] button").focus();
  };
  const side = column.extractor && ((column.extractor === a && "A") || (column.extractor === b && "B"));
  const badge = side ? element("b", { className: "side" }, side) : "";
  const button = element("button", { onclick }, badge, ...wrappable(column.name));
  const node = element("th", { className: column.key === "page" ? "page" : "number" }, button);
  if (column === sort) node.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  return node;
}

function explanation({ metric, b, cause }) {
  return [
    metric && `Scores are ${metric.name}. ${metric.meaning} A failed page counts as empty output.`,
    metric?.standingNote,
    cause && "Recovers is how much the page's word-f1 would rise if this cause were mended.",
    metric && b && "A − B is below zero where B is better.",
    `Disagreement is one minus the word overlap of ${b ? "A and B" : "two outputs, on average"}.`,
    "Click a heading to sort.",
  ].filter(Boolean).join(" ");
}

export function showList(view) {
  const { sort, pages, missing } = view;
  // A narrow screen shows few columns, so the sorted one comes next to the page.
  const first = isNarrow.matches ? [view.columns[0], sort] : [];
  const columns = [...new Set([...first, ...view.columns])];
  const rows = pages
    .slice(0, Math.max(parseInt(state.rows) || 0, ROWS_AT_ONCE))
    .map((page) => element("tr", {}, ...columns.map((column) => cell(view, column, page))));
  fill(byId("list").tHead, [element("tr", {}, ...columns.map((column) => heading(view, column)))]);
  fill(byId("list").tBodies[0], rows);
  if (isNarrow.matches) byId("list").parentElement.scrollLeft = 0;
  byId("count").value = pages.length
    ? `${rows.length} of ${plural(pages.length, "page")}`
    : "No page matches these filters.";
  byId("more").hidden = rows.length === pages.length;
  byId("more").onclick = () => update({ rows: `${rows.length + ROWS_AT_ONCE}` }, { replace: true });
  byId("explanation").textContent = explanation(view);
  byId("missing").textContent = missing.map((name) => `This report has no ${name}.`).join(" ");
}
