"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

/** Build an element. Strings become text nodes, so nothing of a page is ever read as markup. */
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Like replaceChildren, for lists too long to pass as arguments. */
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
  return node;
}

/** A SPEC as nodes that wrap at its punctuation. */
const wrappable = (spec) =>
  spec.split(/(?<=[,@:=_/])/).flatMap((part) => [part, element("wbr", {})]);

const decimals = (value) => (value === null ? "–" : value.toFixed(3));
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isFailure = (status) => status !== undefined && status !== "empty";
