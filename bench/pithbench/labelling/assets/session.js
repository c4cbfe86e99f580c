// Opening and saving pages. The address names the open one.

import { begin, forgetUnsaved, keptBlocks, state, update } from "state";

const NO_SERVER =
  "The server does not answer. Your edits stay in this tab: start `pithbench label` again " +
  `with --port ${location.port}, and open its new address here`;

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(NO_SERVER);
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { revision: answer.revision });
  return answer;
}

const pathOf = (id) => `page?${new URLSearchParams({ id })}`;
export const openId = () => new URLSearchParams(location.hash.slice(1)).get("page");
export const visit = (id) => (location.hash = new URLSearchParams({ page: id }));

export function neighbour(step) {
  return state.pages[state.pages.findIndex(({ id }) => id === openId()) + step]?.id;
}

/** The next page without gold, going round. */
function nextToDo() {
  const at = state.pages.findIndex(({ id }) => id === openId());
  const round = [...state.pages.slice(at + 1), ...state.pages.slice(0, at + 1)];
  return round.find(({ status }) => status !== "gold")?.id;
}

export async function openPage() {
  update({ page: null, label: null, saved: null, problem: "", conflict: null, busy: true });
  let id = openId();
  try {
    update({ pages: await ask("pages") });
    if (openId() === null) {
      id = nextToDo() ?? state.pages[0].id;
      history.replaceState(null, "", `#${new URLSearchParams({ page: id })}`);
    }
    const page = await ask(pathOf(id));
    if (id === openId()) begin(page);
  } catch (error) {
    if (id === openId()) update({ problem: `This page cannot be opened: ${error.message}.` });
  }
  if (id === openId()) update({ busy: false });
}

export function discardEdits() {
  forgetUnsaved(openId());
  openPage();
}

function selection() {
  const [kept, size] = [keptBlocks(), state.page.blocks.length];
  return {
    blocks: [...kept].filter((block) => block < size),
    extras: state.label.extras.filter((_, at) => kept.has(size + at)),
  };
}

/** Gives whether the page is saved, and still open. */
export async function save(revision = state.revision) {
  const { page, label, busy } = state;
  if (!page || busy) return false;
  if (!label.noArticle && !label.kept.length) {
    update({ problem: "Not saved: keep at least one block, or choose “No article”." });
    return false;
  }
  const { title, author, date } = label;
  const body = JSON.stringify({ revision, selection: selection(), title, author, date });
  update({ busy: true, problem: "", conflict: null });
  try {
    const answer = await ask(pathOf(page.id), { method: "PUT", body });
    forgetUnsaved(page.id);
    const pages = await ask("pages").catch(() => state.pages);
    if (state.page === page) update({ pages, saved: label, revision: answer.revision, busy: false });
    return state.page === page;
  } catch (error) {
    const cause = error.message[0].toUpperCase() + error.message.slice(1);
    update({ problem: `${page.id} is not saved. ${cause}.` });
    if (state.page === page) update({ conflict: error.revision ?? null, busy: false });
    return false;
  }
}

export async function saveAndGoOn() {
  if (!(await save())) return;
  const next = nextToDo() ?? neighbour(1);
  if (next !== undefined) visit(next);
}
