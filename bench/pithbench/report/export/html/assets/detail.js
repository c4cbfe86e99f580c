// One page: the gold and every output side by side. Its address is #page-CORPUS-PAGE.

const dialog = document.querySelector("dialog");
const byId = (id) => document.getElementById(id);
const waiting = new Map();
/** For each corpus, its pages as the list now shows them. */
const listed = [];

/** Each detail file is one call of this. */
function receiveDetail(key, detail) {
  waiting.get(key)?.(detail);
  waiting.delete(key);
}

function loadDetail(key) {
  return new Promise((resolve, reject) => {
    waiting.set(key, resolve);
    const script = element("script", { src: `${encodeURIComponent(DATA.folder)}/${key}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error(`Cannot load ${DATA.folder}/${key}.js. Keep that folder beside this file.`));
    };
    document.head.append(script);
  });
}

function textPane(nodes) {
  return fill(element("div", { className: "text", dir: "auto", tabIndex: 0 }), nodes);
}

function nextMarkButton(pane) {
  const onclick = () => {
    const marks = [...pane.querySelectorAll("mark")];
    const current = pane.querySelector(".current");
    const next = marks[(marks.indexOf(current) + 1) % marks.length];
    current?.classList.remove("current");
    next.classList.add("current");
    next.scrollIntoView({ block: "nearest" });
  };
  return element("button", { onclick }, "next mark ↓");
}

/** A folding list of [place, text] pairs. */
function faultList(faults, noun, className) {
  if (!faults.length) return "";
  const items = faults.map(([place, text]) => element("li", {}, element("b", {}, place), " ", text));
  const summary = element("summary", {}, plural(faults.length, noun));
  return element("details", { className }, summary, fill(element("ul", {}), items));
}

function snippetFaults(gold, text) {
  const collapse = (string) => string.trim().replace(/\s+/g, " ");
  const output = collapse(text);
  const holds = (snippet) => output !== "" && output.includes(collapse(snippet));
  return [
    ...gold.with.filter((snippet) => !holds(snippet)).map((snippet) => ["missing", snippet]),
    ...gold.without.filter(holds).map((snippet) => ["unwanted", snippet]),
  ];
}

function outputPane(extractor, page, output, gold, reference) {
  const facts = [extractor.scores[page]?.toFixed(3), extractor.statuses[page]];
  const name = element("b", {}, ...wrappable(extractor.label));
  const heading = element("h3", {}, name, element("span", {}, facts.join(" ").trim()));
  const pane = element("article", {}, heading);
  if (!output) {
    pane.append(element("p", { className: "note" }, "This run was saved without its texts."));
    return pane;
  }
  const own = analyse(output.text);
  const text = textPane(marked(own, reference.analysed, "leaked"));
  pane.append(
    output.error ? element("p", { className: "error" }, output.error) : "",
    faultList(output.leaked, "leaked block", "leaked"),
    faultList(output.lost, "lost block", "lost"),
    faultList(snippetFaults(gold, output.text), "wrong snippet", "snippets"),
    text,
    nextMarkButton(text),
  );
  const choose = () => {
    if (pane.classList.contains("chosen")) return;
    dialog.querySelector(".chosen")?.classList.remove("chosen");
    pane.classList.add("chosen");
    reference.against.textContent = `against ${extractor.label}`;
    fill(reference.pane, marked(reference.analysed, own, "lost"));
  };
  pane.addEventListener("focusin", choose);
  pane.addEventListener("click", choose);
  return pane;
}

/** Show what the outputs are marked against: the gold text, or else the first output. */
function showReference(corpus, gold, outputs) {
  let [name, text] = ["Gold", gold.text];
  let legend = ["leaked: not in the gold", "lost: not in the chosen output"];
  if (text === null) {
    const index = Object.keys(outputs).find((key) => outputs[key].text) ?? Object.keys(outputs)[0];
    [name, text] = [`No gold text: ${corpus.extractors[index].label}`, outputs[index].text];
    legend = ["not in the text on the left", "not in the chosen output"];
  }
  const reference = { analysed: analyse(text), pane: textPane([]), against: element("span", {}) };
  const heading = element("h3", {}, name, reference.against);
  const button = nextMarkButton(reference.pane);
  fill(byId("reference"), [element("article", {}, heading, reference.pane, button)]);
  fill(byId("legend"), [
    element("mark", { className: "leaked" }, legend[0]),
    " ",
    element("mark", { className: "lost" }, legend[1]),
    " Click an output to choose it.",
  ]);
  return reference;
}

function showHeader(number, page) {
  const corpus = DATA.corpora[number];
  byId("page-id").textContent = corpus.ids[page];
  byId("page-about").textContent = [corpus.title, ...corpus.tags[page]].join(" · ");
  const at = listed[number].indexOf(page);
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    const neighbour = listed[number][at + step];
    byId(id).disabled = neighbour === undefined;
    byId(id).onclick = () => location.replace(`#page-${number}-${neighbour}`);
  }
  for (const id of ["legend", "reference", "outputs"]) fill(byId(id), []);
}

async function showPage(number, page) {
  const corpus = DATA.corpora[number];
  const address = location.hash;
  showHeader(number, page);
  if (!dialog.open) dialog.showModal();
  const keys = Array.from({ length: corpus.parts }, (_, part) => `${number}-${page}-${part}`);
  const parts = await Promise.all(keys.map(loadDetail));
  if (location.hash !== address) return;

  const gold = parts[0]?.gold;
  const outputs = Object.assign({}, ...parts.map((part) => part.outputs));
  const reference = gold && showReference(corpus, gold, outputs);
  if (gold?.url) byId("page-about").append(` · ${gold.url}`);
  const panes = corpus.extractors.map((extractor, index) =>
    outputPane(extractor, page, outputs[index], gold, reference),
  );
  fill(byId("outputs"), panes);
  panes[Object.keys(outputs)[0]]?.click();
}

function followAddress() {
  const [, number, page] = location.hash.match(/^#page-(\d+)-(\d+)$/)?.map(Number) ?? [];
  if (DATA.corpora[number]?.ids[page] === undefined) return dialog.close();
  showPage(number, page).catch((error) => {
    fill(byId("outputs"), [element("p", { className: "error" }, error.message)]);
  });
}

byId("close").onclick = () => dialog.close();
dialog.onclose = () => {
  // An address that names no element leaves the list scrolled where it was.
  if (!dialog.open && location.hash.startsWith("#page-")) location.replace("#closed");
};
addEventListener("hashchange", followAddress);
addEventListener("DOMContentLoaded", followAddress);
