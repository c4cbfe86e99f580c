import { moveTo } from "actions";
import { showBlocks, shown } from "blocks";
import { byId } from "dom";
import { showPanel } from "panel";
import { showPreview } from "preview";
import { openPage } from "session";
import { showSite } from "site";
import { follow, hasUnsaved, keptBlocks, state } from "state";

/** A page opens where its article starts. */
function show() {
  const isNew = showBlocks();
  showPanel();
  showSite();
  showPreview();
  if (!isNew || !state.page) return;
  const kept = keptBlocks();
  moveTo(shown.order.find((block) => kept.has(block)) ?? shown.order[0], "center");
  byId("blocks").focus({ preventScroll: true });
}

addEventListener("beforeunload", (event) => {
  if (state.pages.some(({ id }) => hasUnsaved(id))) event.preventDefault();
});
addEventListener("hashchange", openPage);
follow(show);
openPage();
