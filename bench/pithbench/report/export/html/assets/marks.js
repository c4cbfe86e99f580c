// Mark the words of one text that another lacks. This is for the eye; no figure depends on it.

const WORD = new RegExp(DATA.wordPattern, "gv");
const RUN_WORDS = 3;

/** A text with its words, and the phrases by which they can be found in another text. */
function analyse(text) {
  text = text.replace(/[\u00ad\u200c\u200d\u2060]/g, "");
  text = text.split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
  const words = Array.from(text.matchAll(WORD), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    folded: match[0].normalize("NFKC").toLowerCase(),
  }));
  const phrases = [];
  const add = (from, to) =>
    phrases.push({ from, to, key: words.slice(from, to).map((word) => word.folded).join(" ") });
  let lineStart = 0;
  words.forEach((word, index) => {
    const next = index + 1;
    if (next >= RUN_WORDS) add(next - RUN_WORDS, next);
    if (next === words.length || text.slice(word.end, words[next].start).includes("\n")) {
      if (next - lineStart < RUN_WORDS) add(lineStart, next);
      lineStart = next;
    }
  });
  return { text, words, phrases };
}

/** The nodes of `own`'s text, with each stretch that `other` lacks in a mark of that class. */
function marked(own, other, className) {
  const unused = new Map();
  for (const { key } of other.phrases) unused.set(key, (unused.get(key) ?? 0) + 1);
  const shared = new Array(own.words.length).fill(false);
  for (const { from, to, key } of own.phrases) {
    if (!unused.get(key)) continue;
    unused.set(key, unused.get(key) - 1);
    shared.fill(true, from, to);
  }

  const nodes = [];
  let written = 0;
  for (let first = shared.indexOf(false); first >= 0; ) {
    const after = shared.indexOf(true, first);
    const { start } = own.words[first];
    const { end } = own.words.at(after < 0 ? -1 : after - 1);
    nodes.push(own.text.slice(written, start));
    nodes.push(element("mark", { className }, own.text.slice(start, end)));
    written = end;
    first = after < 0 ? -1 : shared.indexOf(false, after);
  }
  return [...nodes, own.text.slice(written)];
}
