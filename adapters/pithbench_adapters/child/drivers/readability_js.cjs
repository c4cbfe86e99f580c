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
  minContentLength: "number",
  minScore: "number",
  nbTopCandidates: "number",
};
const NOT_FOR_A_SPEC = ["documentElement", "serializer", "visibilityChecker"];

/** Both ignore what they do not know, so their source says what this version reads. */
function optionTypes() {
  const source = `${Readability} ${isProbablyReaderable}`;
  const names = [...source.matchAll(/\boptions\.(\w+)/g)].map((match) => match[1]);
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

exports.load = (setup) => {
  const options = checkedOptions(setup.options, optionTypes());
  options.allowedVideoRegex &&= new RegExp(options.allowedVideoRegex, "i");
  // The class of a code block names its language. It cuts classes once the article is chosen.
  const addedOptions = setup.markdown && !("keepClasses" in options) ? { keepClasses: true } : {};
  Object.assign(options, addedOptions);
  // Old releases take a function as the second argument, and no options.
  const predictorOptions = "minScore" in optionTypes() ? options : undefined;
  return {
    gives: setup.markdown ? "html" : "text",
    addedOptions,
    extract(page) {
      const article = withDocument(page, (document) => new Readability(document, options).parse());
      const text = setup.markdown ? article?.content : article?.textContent;
      return { text, title: article?.title, author: article?.byline, date: article?.publishedTime };
    },
    readerable: (page) =>
      withDocument(page, (document) => isProbablyReaderable(document, predictorOptions)),
  };
};
