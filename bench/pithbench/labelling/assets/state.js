// The one state of the labelling page, and every change to it.

/**
 * `page` is the open page as the server gave it. `label` is what would be saved: `kept` numbers
 * the page's blocks and then its `extras`, the gold that matches no block.
 */
export const state = {
  pages: [],
  page: null,
  label: null,
  saved: null, // The label as it was opened or last saved.
  revision: "",
  undo: [],
  redo: [],
  cursor: null, // A block.
  anchor: null, // Where a range starts.
  busy: false,
  problem: "",
  conflict: null, // The revision that someone else saved.
  preview: false,
  site: null, // The open page's, as the server gave it.
  confirming: "", // How far the saving of a whole site has got.
  news: "",
};

let show = () => {};
export const follow = (onChange) => (show = onChange);

const storageKey = (id) => `${document.body.dataset.folder}/${id}`;
export const isEdited = () => JSON.stringify(state.label) !== JSON.stringify(state.saved);
export const hasUnsaved = (id) => sessionStorage.getItem(storageKey(id)) !== null;
export const forgetUnsaved = (id) => sessionStorage.removeItem(storageKey(id));

/** Edits stay with the tab until they are saved, through a reload and a visit to another page. */
export function update(changes) {
  Object.assign(state, changes);
  const { page, label, saved, revision } = state;
  if (page && ("label" in changes || "saved" in changes)) {
    const unsaved = JSON.stringify({ label, saved, revision, source: page.source });
    if (isEdited()) sessionStorage.setItem(storageKey(page.id), unsaved);
    else forgetUnsaved(page.id);
  }
  show();
}

export const isByRule = ({ isOpen, status, byRule }) => isOpen && status !== "gold" && byRule !== null;

export function begin(page) {
  const { blocks, extras, layout, noArticle, title, author, date, revision } = page;
  const kept = [...page.kept, ...extras.map((_, at) => blocks.length + at)];
  const inFiles = { kept, extras, layout, noArticle, title, author, date };
  // Undo goes back from the choice of the site's rules to the draft.
  const saved = isByRule(page) ? { ...inFiles, kept: page.byRule } : inFiles;
  const undo = saved === inFiles ? [] : [inFiles];
  const { source, ...unsaved } = JSON.parse(sessionStorage.getItem(storageKey(page.id))) ?? {};
  const fresh = { undo, redo: [], cursor: null, anchor: null, problem: "", conflict: null };
  // Edits number the blocks, so they mean nothing on another page under the same name.
  update({ ...fresh, page, saved, label: saved, revision, ...(source === page.source && unsaved) });
}

/** With `merge`, the edit is undone together with the one before. */
export function edit(changes, { merge = false } = {}) {
  const undo = merge ? state.undo : [...state.undo, state.label];
  update({ label: { ...state.label, ...changes }, undo, redo: [], problem: "", news: "" });
}

/** Take back an edit with "undo", or make it again with "redo". */
export function step(from) {
  const to = from === "undo" ? "redo" : "undo";
  const label = state[from].at(-1);
  if (label) update({ label, [from]: state[from].slice(0, -1), [to]: [...state[to], state.label] });
}

export const keptBlocks = () => new Set(state.label.noArticle ? [] : state.label.kept);

export function setKept(blocks, keep) {
  const kept = keptBlocks();
  for (const block of blocks) kept[keep ? "add" : "delete"](block);
  edit({ kept: [...kept].sort((a, b) => a - b), noArticle: state.label.noArticle && !keep });
}

/** Keep them all, unless they are all kept already. */
export function toggle(blocks) {
  const kept = keptBlocks();
  setKept(blocks, !blocks.every((block) => kept.has(block)));
}
