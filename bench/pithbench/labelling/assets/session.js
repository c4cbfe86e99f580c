// Opening and saving pages. The address names the open one.

import { begin, forgetUnsaved, isEdited, keptBlocks, state, update } from "state";

const NO_SERVER =
  "The server does not answer. Your edits stay in this tab: start `pithbench label` again " +
  `with --port ${location.port}, and open its new address here`;

export async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(NO_SERVER);
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { revision: answer.revision });
  return answer;
}

let saving = Promise.resolve();

/** Saves take turns, and the open page stays open until they are done, so no edit is dropped. */
export const inTurn = (work) => (saving = saving.then(work, work));

export const pathOf = (id, name = "page") => `${name}?${new URLSearchParams({ id })}`;
export const openId = () => new URLSearchParams(location.hash.slice(1)).get("page");
export const visit = (id) => (location.hash = new URLSearchParams({ page: id }));

export function neighbour(step) {
  return state.pages[state.pages.findIndex(({ id }) => id === openId()) + step]?.id;
}

/** The next page without gold: the one of this site that fits worst, or else the next in the list. */
export function nextToDo() {
  const toDo = new Set(state.pages.filter(({ status }) => status !== "gold").map(({ id }) => id));
  const worst = state.site?.rules.length ? state.site.open.find((id) => toDo.has(id)) : undefined;
  const at = state.pages.findIndex(({ id }) => id === openId());
  const round = [...state.pages.slice(at + 1), ...state.pages.slice(0, at + 1)];
  return worst ?? round.find(({ id }) => toDo.has(id))?.id;
}

/** The server reads a few more of the site's pages at each request. */
export async function loadSite(goesOn = () => false) {
  const { page } = state;
  do {
    const site = await ask(pathOf(page.id, "site")).catch(() => null);
    if (page !== state.page) return null;
    update({ site });
  } while (state.site?.reading && goesOn());
  return state.site;
}

export async function openPage() {
  for (let awaited; awaited !== saving; ) await (awaited = saving);
  update({ page: null, site: null, label: null, saved: null, problem: "", conflict: null, busy: true });
  let id = openId();
  try {
    update({ pages: await ask("pages") });
    if (openId() === null) {
      id = nextToDo() ?? state.pages[0].id;
      history.replaceState(null, "", `#${new URLSearchParams({ page: id })}`);
    }
    const page = await ask(pathOf(id));
    if (id === openId()) {
      begin(page);
      loadSite(() => true);
    }
  } catch (error) {
    if (id === openId()) update({ problem: `This page cannot be opened: ${error.message}.` });
  }
  if (id === openId()) update({ busy: false });
}

export function discardEdits() {
  forgetUnsaved(openId());
  openPage();
}

/** The body of a request that saves the label. */
export function request(revision = state.revision) {
  const [kept, size] = [keptBlocks(), state.page.blocks.length];
  const { extras, layout, title, author, date } = state.label;
  const selection = {
    blocks: [...kept].filter((block) => block < size),
    extras: extras.filter((_, at) => kept.has(size + at)),
    layout,
  };
  return JSON.stringify({ revision, selection, title, author, date });
}

/** Gives whether the page is saved. */
export async function saveNow(revision) {
  const { page, label } = state;
  if (!page) return false;
  if (!label.noArticle && !label.kept.length) {
    update({ problem: "Not saved: keep at least one block, or choose “No article”." });
    return false;
  }
  update({ busy: true, problem: "", conflict: null });
  try {
    const answer = await ask(pathOf(page.id), { method: "PUT", body: request(revision) });
    update({ saved: label, revision: answer.revision });
    update({ pages: await ask("pages").catch(() => state.pages), busy: false });
    return true;
  } catch (error) {
    const cause = error.message[0].toUpperCase() + error.message.slice(1);
    const problem = `${page.id} is not saved. ${cause}.`;
    update({ problem, conflict: error.revision ?? null, busy: false });
    return false;
  }
}

/** With a `revision`, it overwrites that one. */
export const save = (revision) => inTurn(async () => (await saveNow(revision)) && loadSite());

export function saveAndGoOn() {
  const { page } = state;
  return inTurn(async () => {
    if (page.id !== openId()) return; // A second Enter must not save a page unseen.
    do {
      if (!(await saveNow())) return;
      await loadSite();
    } while (isEdited());
    const next = nextToDo() ?? neighbour(1);
    if (next !== undefined && page.id === openId()) visit(next);
  });
}
