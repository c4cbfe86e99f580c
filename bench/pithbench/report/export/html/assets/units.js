// What the gold's units of structure are called.

const NOUNS = {
  code: "code block",
  table: "table row",
  heading: "heading",
  list: "list item",
  link: "link",
  formula: "formula",
};

export const unitName = (kind, fate) => `${fate} ${NOUNS[kind] ?? kind}`;
