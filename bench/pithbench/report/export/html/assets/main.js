import { byId } from "dom";
import { showFilters } from "filters";
import { isNarrow, showList } from "list";
import { showPage } from "page";
import { query } from "query";
import { DEFAULTS, address, follow, state, update } from "state";

let listed = null;
let wasNarrow = null;
let scrolledTo = "";

function scrollToPart() {
  byId(state.at)?.scrollIntoView();
}

/** The list is built again only if it differs, so that closing a page gives its link the focus. */
function show(fromAddress) {
  const view = query(state);
  const list = address({ corpus: view.corpus.name, page: null, at: "" }) + view.missing;
  if (list !== listed || isNarrow.matches !== wasNarrow) {
    showFilters(view);
    showList(view);
    [listed, wasNarrow] = [list, isNarrow.matches];
  }
  if (fromAddress && view.missing.length) byId("pages").scrollIntoView();
  else if (fromAddress && state.at !== scrolledTo) scrollToPart();
  scrolledTo = state.at;
  showPage(view);
}

/** A link changes a part of the state, unless it is marked as giving the whole. */
for (const link of document.querySelectorAll("a[data-at], a[data-page], a[data-whole]")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const given = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    update("whole" in link.dataset ? { ...DEFAULTS, ...given } : given);
    if (given.at) scrollToPart();
  };
}

isNarrow.onchange = () => show(false);
follow(show);
