// The Markdown of the open page, as a save would write it. It follows the edits.

import { byId } from "dom";
import { ask, pathOf, request } from "session";
import { state } from "state";

let asked = null;
let waiting = false;

export async function showPreview() {
  const { page, label, preview } = state;
  byId("preview").hidden = !preview;
  if (!page) byId("markdown").textContent = "";
  if (!preview || !page || label === asked || waiting) return;
  [asked, waiting] = [label, true];
  const markdown = await ask(pathOf(page.id, "preview"), { method: "PUT", body: request() }).then(
    (answer) => answer.markdown,
    (error) => `No preview: ${error.message}.`,
  );
  waiting = false;
  if (page === state.page) byId("markdown").textContent = markdown;
  showPreview();
}
