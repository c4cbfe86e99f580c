// Mozilla's Readability.js on jsdom.
"use strict";

const { Readability, isProbablyReaderable } = require("@mozilla/readability");
const { JSDOM, VirtualConsole } = require("jsdom");
const { checkedOptions } = require("../options.cjs");

const TYPES = {
  charThreshold: "number",
  debug: "boolean",
  disableJSONLD: "boolean",
  keepClasses: "boolean",
  linkDensityModifier: "number",
  maxElemsToParse: "number",
  nbTopCandidates: "number",
};
const NOT_FOR_A_SPEC = ["documentElement", "serializer"];

/** The constructor ignores what it does not know, so its source says what this version reads. */
function optionTypes() {
  const names = [...String(Readability).matchAll(/\boptions\.(\w+)/g)].map((match) => match[1]);
  const usable = names.filter((name) => !NOT_FOR_A_SPEC.includes(name));
  return Object.fromEntries(usable.map((name) => [name, TYPES[name]]));
}

/** A fresh DOM each time, because `parse()` changes it. It runs no script and loads nothing. */
function withDocument({ html, url }, use) {
  const { window } = new JSDOM(html, { url, virtualConsole: new VirtualConsole() });
  try {
    return use(window.document);
  } finally {
    window.close();
  }
}

exports.load = (given) => {
  const options = checkedOptions(given, optionTypes());
  options.allowedVideoRegex &&= new RegExp(options.allowedVideoRegex, "i");
  return {
    extract(page) {
      const article = withDocument(page, (document) => new Readability(document, options).parse());
      return { text: article?.textContent, title: article?.title, author: article?.byline };
    },
    readerable: (page) => withDocument(page, (document) => isProbablyReaderable(document)),
  };
};
