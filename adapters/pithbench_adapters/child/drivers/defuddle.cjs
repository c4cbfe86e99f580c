// Defuddle's Node bundle, on the DOM that it chooses for a string.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { checkedOptions } = require("../options.cjs");

const DIST = path.dirname(require.resolve("defuddle"));
const NOT_FOR_A_SPEC = ["fetch", "url", "useAsync"];

/** It ignores what it does not know, so its type declarations say what this version reads. */
function optionTypes() {
  const declarations = fs.readFileSync(path.join(DIST, "types.d.ts"), "utf8");
  const [fields] = declarations.match(/interface DefuddleOptions \{.*?^\}/ms);
  const types = [...fields.matchAll(/^\s*(\w+)\?: (.+);/gm)].map(([, name, type]) => [name, type]);
  return Object.fromEntries(types.filter(([name]) => !NOT_FOR_A_SPEC.includes(name)));
}

exports.load = async (setup) => {
  const types = optionTypes();
  const given = checkedOptions(setup.options, types);
  const hasMarkdown = "markdown" in types && !("markdown" in given);
  const addedOptions = setup.markdown && hasMarkdown ? { markdown: true } : {};
  // With `useAsync`, its extractors for particular sites fetch from them.
  const options = { ...addedOptions, ...given, useAsync: false };
  const { Defuddle } = await import(pathToFileURL(path.join(DIST, "node.js")));
  return {
    gives: options.markdown ? "markdown" : "html",
    addedOptions,
    async extract({ html, url }) {
      const { content, title, author, published } = await Defuddle(html, url, options);
      return { text: content, title, author, date: published };
    },
  };
};
