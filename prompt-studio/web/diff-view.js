/** @import { Row } from './diff.js' */
import { diffLines } from './diff.js';
import { button, counted, empty, h } from './dom.js';
import { sharedEnds, withLineFeeds } from './text.js';

const CONTEXT_LINES = 3;
/** Laying rows out costs far more than finding them, so a long diff is shown in parts. */
const ROWS_AT_ONCE = 400;

/**
 * @param {{label: string, text: string}} before
 * @param {{label: string, text: string}} after
 */
export function diffView(before, after) {
  // An empty text has no lines, rather than one that is blank.
  const rows = diffLines(withLineFeeds(before.text), withLineFeeds(after.text)).filter(
    ({ kind }) => kind === 'same' || (kind === 'removed' ? before : after).text !== '',
  );
  /** @param {Row['kind']} kind */
  const count = (kind) => rows.filter((row) => row.kind === kind).length;
  if (count('same') === rows.length) return empty('No differences.');
  return h(
    'div',
    { class: 'diff card' },
    h(
      'p',
      { class: 'legend' },
      h('span', { class: 'removed' }, `− ${before.label}: ${counted(count('removed'), 'line')}`),
      h('span', { class: 'added' }, `+ ${after.label}: ${counted(count('added'), 'line')}`),
    ),
    section(rows, 0, rows.length, true),
  );
}

/**
 * @param {Row[]} rows
 * @param {number} start
 * @param {number} end
 * @param {boolean} folding Whether to hide unchanged lines that are far from a change.
 * @returns {HTMLElement[]}
 */
function section(rows, start, end, folding) {
  /** @param {number} at */
  const isFar = (at) =>
    rows
      .slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1)
      .every(({ kind }) => kind === 'same');
  /** @type {(label: string, from: number, to: number, fold: boolean) => HTMLElement} */
  const opener = (label, from, to, fold) => {
    const open = () => {
      const shown = section(rows, from, to, fold);
      element.replaceWith(...shown);
      shown[0].tabIndex = shown[0].matches('button') ? 0 : -1;
      shown[0].focus();
    };
    const element = button(label, open, { class: 'fold' });
    return element;
  };

  const elements = [];
  for (let at = start; at < end;) {
    if (elements.length === ROWS_AT_ONCE) {
      return [
        ...elements,
        opener(`Show more (${counted(end - at, 'line')} left)`, at, end, folding),
      ];
    }
    let to = at;
    while (folding && to < end && isFar(to)) to++;
    if (to > at + 1) {
      elements.push(opener(`Show ${counted(to - at, 'unchanged line')}`, at, to, false));
      at = to;
    } else {
      elements.push(rowView(rows, at++));
    }
  }
  return elements;
}

/**
 * @param {Row[]} rows
 * @param {number} at
 */
function rowView(rows, at) {
  const { kind, text, from, to } = rows[at];
  const tag = /** @type {const} */ ({ same: 'span', removed: 'del', added: 'ins' })[kind];
  return h(
    'div',
    { class: `row ${kind}` },
    h('span', { class: 'number' }, String(from ?? '')),
    h('span', { class: 'number' }, String(to ?? '')),
    h(tag, { class: 'content' }, kind === 'same' ? text : emphasized(rows, at)),
  );
}

/**
 * A prompt's lines are paragraphs, so where one line replaces one other, the changed words stand out.
 * @param {Row[]} rows
 * @param {number} at
 */
function emphasized(rows, at) {
  const first = rows[at].kind === 'removed' ? at : at - 1;
  const kinds = [-1, 0, 1, 2].map((offset) => rows[first + offset]?.kind ?? 'same');
  if (kinds.join() !== 'same,removed,added,same') return [rows[at].text];
  const [own, other] = [at, first === at ? at + 1 : first].map((row) => rows[row].text.split(/\b/));
  const { head, tail } = sharedEnds(own, other);
  const end = own.length - tail;
  const changed = h('mark', {}, own.slice(head, end).join(''));
  return [own.slice(0, head).join(''), changed, own.slice(end).join('')];
}
