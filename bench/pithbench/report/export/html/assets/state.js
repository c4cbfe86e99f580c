// The one state of the report. It lives in the address, and all that is shown follows from it.

export const DEFAULTS = Object.freeze({
  corpus: "",
  search: "",
  tag: [],
  outcome: "",
  cause: "",
  most: "",
  least: "",
  metric: "",
  a: "",
  b: "",
  sort: "",
  order: "",
  rows: "",
  page: null,
  against: "gold",
  view: "rendered",
  at: "", // The part of the report to scroll to.
});

export const state = { ...DEFAULTS };

let show = () => {};

/** The address of the view with these changes. */
export function address(changes) {
  const pairs = Object.entries({ ...state, ...changes }).flatMap(([name, value]) =>
    value === DEFAULTS[name] ? [] : [value].flat().map((each) => [name, each]),
  );
  return `#${new URLSearchParams(pairs)}`;
}

/** Back undoes a change, unless it is made with `replace`. */
export function update(changes, { replace = false } = {}) {
  // "Against each other" came with B, and goes with it.
  const next = address({ ...(state.b && changes.b === "" && { against: "gold" }), ...changes });
  if (next !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", next);
  readAddress();
  show();
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(DEFAULTS)) {
    state[name] = Array.isArray(value) ? given.getAll(name) : (given.get(name) ?? value);
  }
}

/** Call `onChange` now and after each change, with true if the change came from the address. */
export function follow(onChange) {
  show = () => onChange(false);
  const onAddress = () => {
    readAddress();
    onChange(true);
  };
  addEventListener("popstate", onAddress);
  onAddress();
}
