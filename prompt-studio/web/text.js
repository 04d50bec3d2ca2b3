/** @import { Diagnostic } from './types.js' */

/** @typedef {{start: number, end: number}} Range In UTF-16 units, as the DOM counts. */

/**
 * A textarea holds only line feeds, so any other text would seem edited as soon as it is shown.
 * @param {string} text
 */
export const withLineFeeds = (text) => text.replace(/\r\n?/g, '\n');

/** @param {string} text */
export const capitalized = (text) => text.replace(/^\p{Ll}/u, (first) => first.toUpperCase());

/**
 * @param {string} text
 * @param {number} offset
 * @param {number} scalars
 */
function advance(text, offset, scalars) {
  for (let left = scalars; left > 0 && offset < text.length; left--) {
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return offset;
}

/**
 * Where a diagnostic points; null if it is about a partial or the whole template.
 * @param {string} text
 * @param {Pick<Diagnostic, 'line' | 'column' | 'length' | 'partial'>} diagnostic
 * @returns {Range | null}
 */
export function rangeOf(text, { line, column, length, partial }) {
  if (partial !== null || length === 0) return null;
  // The server drops a byte order mark before it counts.
  let lineStart = text.startsWith('\ufeff') ? 1 : 0;
  for (let passed = 1; passed < line; passed++) {
    lineStart = text.indexOf('\n', lineStart) + 1;
    if (lineStart === 0) return null;
  }
  const start = advance(text, lineStart, column - 1);
  return { start, end: advance(text, start, length) };
}

/**
 * How many items two sequences share at the start, and how many more at the end.
 * @template T
 * @param {ArrayLike<T>} a
 * @param {ArrayLike<T>} b
 */
export function sharedEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}
