// Refuse options that a JavaScript extractor would swallow or misread.
"use strict";

class SetupError extends Error {}

const TYPE_NAMES = { boolean: "true or false", number: "a number" };

/**
 * The options under the extractor's own names, so that `char_threshold` is `charThreshold`.
 * `types` maps each name that this version reads to its type, where that is known.
 */
function checkedOptions(options, types) {
  const fold = (name) => name.replaceAll("_", "").toLowerCase();
  const names = Object.keys(types).sort();
  const checked = {};
  for (const [given, value] of Object.entries(options)) {
    const name = names.find((known) => fold(known) === fold(given));
    if (!name) {
      const choices = names.join(", ");
      throw new SetupError(`unknown option '${given}' for this version: choose from ${choices}`);
    }
    if (types[name] in TYPE_NAMES && typeof value !== types[name]) {
      throw new SetupError(`option ${given} takes ${TYPE_NAMES[types[name]]}, not '${value}'`);
    }
    checked[name] = value;
  }
  return checked;
}

module.exports = { SetupError, checkedOptions };
