import { byId } from "dom";
import { showFilters } from "filters";
import { showList } from "list";
import { showPage } from "page";
import { query } from "query";
import { address, follow, state, update } from "state";

let listed = null;
let scrolledTo = "";

function scrollToPart() {
  byId(state.at)?.scrollIntoView();
}

/** The list is built again only if it differs, so that closing a page gives its link the focus. */
function show(fromAddress) {
  const view = query(state);
  const list = address({ corpus: view.corpus.name, page: null, at: "" }) + view.missing;
  if (list !== listed) {
    showFilters(view);
    showList(view);
    listed = list;
  }
  if (fromAddress && view.missing.length) byId("pages").scrollIntoView();
  else if (fromAddress && state.at !== scrolledTo) scrollToPart();
  scrolledTo = state.at;
  showPage(view);
}

/** These links would otherwise replace the whole state. */
for (const link of document.querySelectorAll("a[data-at], a[data-page]")) {
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    update({ ...link.dataset });
    if (link.dataset.at) scrollToPart();
  };
}

follow(show);
