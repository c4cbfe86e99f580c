// A closed list changes its value at each arrow key or letter, before the reader has chosen.

/**
 * Call `start` before a key moves the closed `select`, and `end` once it has moved.
 * Keys in an open list do not reach the page.
 */
export function whileKeyMoves(select, start, end) {
  select.onkeydown = select.onkeypress = ({ key, altKey }) => {
    if (altKey || ["Enter", " ", "Tab", "F4"].includes(key)) return;
    start();
    setTimeout(end);
  };
}

/** To choose the other side's extractor swaps the two, so keys pass over it. */
export function passOver(select, other) {
  const disable = (key) => {
    for (const option of select) option.disabled = option.value === key;
  };
  whileKeyMoves(select, () => disable(other?.key), () => disable(null));
}
