export const byId = (id) => document.getElementById(id);

/** Build an element. Strings become text nodes, so nothing of a page is ever read as markup. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Like replaceChildren, for lists too long to pass as arguments. */
export function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
  return node;
}

/** Give a select these [value, text] options. Rebuilding the same ones would close it. */
export function offer(select, options, chosen) {
  const same = ([value, text], at) => select[at].value === value && select[at].textContent === text;
  if (select.length !== options.length || !options.every(same)) {
    fill(select, options.map(([value, text]) => new Option(text, value)));
  }
  select.value = chosen;
}

/** Whether a key is meant for the field that has the focus. */
export const isTyping = (event) => event.target.matches("select, input:not([type=checkbox])");

export const plural = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
