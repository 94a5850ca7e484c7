// A report of the engine's, which is text laid out for a terminal.

import { make } from "../dom";

/** A run of lines with a margin, such as `12 | `. They quote the program and point into it. */
const EXCERPT = /((?:^ *\d* \|.*\n?)+)/m;
/** What stands before the first caret, on a line that points at the one above. */
const BEFORE_CARET = /^ +\|[ |-]*(?=\^)/m;

/** Wrapping would move a caret from under its place, so this scrolls sideways to it. */
function excerpt(text: string): HTMLElement | string {
  const before = BEFORE_CARET.exec(text);
  if (!before) return text;
  const at = before.index + before[0].length;
  const caret = make("span", "caret", "^");
  const element = make("span", "excerpt", text.slice(0, at), caret, text.slice(at + 1));
  new ResizeObserver(() => {
    const isInView = caret.offsetLeft + caret.offsetWidth <= element.clientWidth;
    element.scrollLeft = isInView ? 0 : caret.offsetLeft - element.clientWidth / 2;
  }).observe(element);
  return element;
}

export function preformatted(text: string): HTMLElement {
  return make("pre", "", ...text.split(EXCERPT).map(excerpt));
}
