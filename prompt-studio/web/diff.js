import { sharedEnds } from './text.js';

/**
 * @typedef {object} Row
 * @property {'same' | 'removed' | 'added'} kind
 * @property {string} text
 * @property {number} [from] Its line in the old text, from 1.
 * @property {number} [to] Its line in the new text.
 */

// These bound the search's memory and time. Past them the diff is still right, but not the shortest.
const MOST_EDITS = 2000;
const MOST_STEPS = 20_000_000;

/**
 * Myers' algorithm: the pairs of positions in a longest common subsequence, or none past the bounds.
 * @param {number[]} a
 * @param {number[]} b
 * @returns {[number, number][]}
 */
function commonSubsequence(a, b) {
  /** @type {Int32Array[]} After `d` edits, of which `i` are removals: how far into `a` one gets. */
  const reach = [];
  /** @type {(d: number, i: number) => boolean} */
  const byInsertion = (d, i) => i === 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]);
  /** @type {(d: number, i: number) => number} */
  const afterEdit = (d, i) => {
    if (d === 0) return 0;
    return byInsertion(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
  };
  /** @type {(d: number, i: number) => [number, number][]} */
  const traceBack = (d, i) => {
    /** @type {[number, number][]} */
    const pairs = [];
    for (; d >= 0; d--) {
      for (let x = reach[d][i] - 1; x >= afterEdit(d, i); x--) pairs.push([x, x + d - 2 * i]);
      if (!byInsertion(d, i)) i--;
    }
    return pairs.reverse();
  };

  for (let d = 0, steps = 0; d <= MOST_EDITS && steps < MOST_STEPS; d++) {
    reach.push(new Int32Array(d + 1));
    for (let i = 0; i <= d; i++) {
      let x = afterEdit(d, i);
      let y = x + d - 2 * i;
      for (; x < a.length && y < b.length && a[x] === b[y]; x++, y++) steps++;
      reach[d][i] = x;
      if (x >= a.length && y >= b.length) return traceBack(d, i);
    }
  }
  return [];
}

/**
 * @param {string} before
 * @param {string} after
 */
export function diffLines(before, after) {
  const [a, b] = [before.split('\n'), after.split('\n')];
  if (a.at(-1) === '' && b.at(-1) === '') for (const lines of [a, b]) lines.pop();
  const { head, tail } = sharedEnds(a, b);

  // A line that the other text lacks cannot match, so a rewrite costs the search nothing.
  /** @type {(lines: string[], other: string[]) => number[]} */
  const candidates = (lines, other) => {
    const present = new Set(other.slice(head, other.length - tail));
    return [...lines.keys()]
      .slice(head, lines.length - tail)
      .filter((at) => present.has(lines[at]));
  };
  const [inA, inB] = [candidates(a, b), candidates(b, a)];
  const ids = new Map(inA.map((at) => [a[at], at]));
  const pairs = commonSubsequence(
    inA.map((at) => ids.get(a[at]) ?? -1),
    inB.map((at) => ids.get(b[at]) ?? -1),
  );

  /** @type {Row[]} */
  const rows = [];
  let [x, y] = [0, 0];
  /** @type {(toX: number, toY: number, shared: number) => void} */
  const advance = (toX, toY, shared) => {
    while (x < toX) rows.push({ kind: 'removed', text: a[x], from: ++x });
    while (y < toY) rows.push({ kind: 'added', text: b[y], to: ++y });
    while (x < toX + shared) rows.push({ kind: 'same', text: a[x], from: ++x, to: ++y });
  };
  advance(0, 0, head);
  for (const [i, j] of pairs) advance(inA[i], inB[j], 1);
  advance(a.length - tail, b.length - tail, tail);
  return rows;
}
