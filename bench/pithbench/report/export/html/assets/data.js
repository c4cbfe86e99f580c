// What the report holds: the list of each corpus, and a file for each page, loaded on demand.

import { byId, element } from "dom";

export const DATA = JSON.parse(byId("data").textContent);

const STEPS = 1000;
const UNKNOWN = 0xffff;
const unpacked = new Map();

/** A figure for each page, null where there is none, from the form that listing.py gives them. */
export function figures(packed = "") {
  if (!unpacked.has(packed)) {
    const bytes = atob(packed);
    const values = Array.from({ length: bytes.length / 2 }, (_, at) => {
      const steps = bytes.charCodeAt(2 * at) + 256 * bytes.charCodeAt(2 * at + 1);
      return steps === UNKNOWN ? null : steps / STEPS;
    });
    unpacked.set(packed, (page) => values[page] ?? null);
  }
  return unpacked.get(packed);
}

/** One minus the word overlap of two extractors' outputs, by page. */
export function disagreementOf(corpus, first, second) {
  const rows = [first, second].map((each) => corpus.extractors.indexOf(each));
  const overlap = figures(corpus.overlaps[`${Math.min(...rows)}-${Math.max(...rows)}`]);
  return (page) => (overlap(page) === null ? null : Math.round((1 - overlap(page)) * STEPS) / STEPS);
}

export const isFailure = (status) => status !== undefined && status !== "empty";
export const decimals = (value) => (value === null ? "–" : value.toFixed(3));

const received = new Map();
window.receiveDetail = (key, detail) => received.set(key, detail);

export function loadDetail(corpus, page) {
  const key = `${DATA.corpora.indexOf(corpus)}-${page}`;
  return new Promise((resolve, reject) => {
    const script = element("script", { src: `${encodeURIComponent(DATA.folder)}/${key}.js` });
    script.onload = script.onerror = () => {
      const [detail, file] = [received.get(key), `${DATA.folder}/${key}.js`];
      received.delete(key);
      script.remove();
      if (detail?.id === corpus.ids[page]) resolve(detail);
      else if (detail) reject(new Error(`${file} is from another report. Reload this page.`));
      else reject(new Error(`Cannot load ${file}. Keep that folder beside this file.`));
    };
    document.head.append(script);
  });
}
