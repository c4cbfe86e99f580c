// The list of a corpus's pages, to sort and filter. Only the rows asked for are built.

const ROWS_AT_ONCE = 50;

function mean(values) {
  const known = values.filter((value) => value !== null);
  return known.length ? known.reduce((sum, value) => sum + value) / known.length : null;
}

function scoreCell(score, status) {
  const cell = element("td", { className: "number" }, status ?? decimals(score));
  cell.classList.toggle("error", isFailure(status));
  if (score !== null) cell.style.setProperty("--shortfall", 1 - score);
  return cell;
}

/** Each column has a value to sort by, a cell, and the direction that puts the worst first. */
function listColumns(corpus, number) {
  const figure = (name, value, direction, text = decimals) => ({
    name,
    value,
    direction,
    cell: (page) => element("td", { className: "number" }, text(value(page))),
  });
  const link = (page) =>
    element("a", { href: `#page-${number}-${page}`, title: corpus.ids[page] }, corpus.ids[page]);
  const meanScore = (page) => mean(corpus.extractors.map(({ scores }) => scores[page]));
  const failures = (page) => corpus.extractors.filter((e) => isFailure(e.statuses[page])).length;
  return [
    {
      name: "page",
      value: (page) => corpus.ids[page],
      direction: 1,
      cell: (page) => element("td", { className: "id" }, link(page)),
    },
    ...(corpus.metric ? [figure("mean", meanScore, 1)] : []),
    figure("disagreement", (page) => corpus.disagreement[page], -1),
    figure("failed", failures, -1, String),
    ...corpus.extractors.map(({ label, scores, statuses }) => ({
      name: label,
      value: (page) => (isFailure(statuses[page]) ? -1 : scores[page]),
      direction: 1,
      cell: (page) => scoreCell(scores[page], statuses[page] ?? (corpus.metric ? undefined : "ok")),
    })),
  ];
}

function matchingPages(corpus, field) {
  const terms = field("search").value.toLowerCase().split(/\s+/);
  const one = corpus.extractors[field("extractor").value];
  const extractors = one ? [one] : corpus.extractors;
  const outcomes = { failed: isFailure, empty: (status) => status === "empty" };
  const outcome = outcomes[field("outcome").value];
  const most = field("score").valueAsNumber;
  const least = field("disagreement").valueAsNumber;
  return [...corpus.ids.keys()].filter((page) => {
    const text = [corpus.ids[page], ...corpus.tags[page]].join(" ").toLowerCase();
    const score = mean(extractors.map(({ scores }) => scores[page]));
    return (
      terms.every((term) => text.includes(term)) &&
      (!outcome || extractors.some(({ statuses }) => outcome(statuses[page]))) &&
      (Number.isNaN(most) || (score ?? Infinity) <= most) &&
      (Number.isNaN(least) || (corpus.disagreement[page] ?? -Infinity) >= least)
    );
  });
}

/** Pages without a value come last in either direction. */
function sortedPages(pages, column, direction) {
  const values = new Map(pages.map((page) => [page, column.value(page)]));
  return pages.sort((first, second) => {
    const [a, b] = [values.get(first), values.get(second)];
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * ((a > b) - (a < b));
  });
}

function startList(root, number) {
  const corpus = DATA.corpora[number];
  const field = (name) => root.querySelector(`[name=${name}]`);
  const columns = listColumns(corpus, number);
  let sortColumn = columns[1];
  let direction = sortColumn.direction;

  const headings = columns.map((column, index) => {
    const onclick = () => {
      direction = column === sortColumn ? -direction : column.direction;
      sortColumn = column;
      refresh();
    };
    const button = element("button", { onclick }, ...wrappable(column.name));
    return element("th", { className: index ? "number" : "" }, button);
  });

  function showMore() {
    const body = root.querySelector("tbody");
    const pages = listed[number];
    for (const page of pages.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE)) {
      body.append(element("tr", {}, ...columns.map((column) => column.cell(page))));
    }
    root.querySelector("output").value = `${body.rows.length} of ${plural(pages.length, "page")}`;
    field("more").hidden = body.rows.length === pages.length;
  }

  function refresh() {
    listed[number] = sortedPages(matchingPages(corpus, field), sortColumn, direction);
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    const order = direction > 0 ? "ascending" : "descending";
    headings[columns.indexOf(sortColumn)].setAttribute("aria-sort", order);
    root.querySelector("tbody").replaceChildren();
    showMore();
  }

  root.querySelector("thead").append(element("tr", {}, ...headings));
  field("extractor").append(...corpus.extractors.map(({ label }, at) => new Option(label, at)));
  field("more").onclick = showMore;
  root.oninput = refresh;
  refresh();
}

document.querySelectorAll(".explorer").forEach(startList);
