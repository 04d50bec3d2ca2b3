/** @import { Child } from './dom.js' */
/** @import { Run } from './types.js' */
import * as api from './api.js';
import { button, counted, empty, fill, h } from './dom.js';
import { Latest, TYPING_PAUSE } from './latest.js';
import { sharedEnds, withLineFeeds } from './text.js';

/** @typedef {{label: string, text: string}} Side */
/** @typedef {{kind: Run['kind'], text: string, from?: number, to?: number}} Row With its line in each text. */

const CONTEXT_LINES = 3;
/** Laying rows out costs far more than finding them, so a long diff is shown in parts. */
const ROWS_AT_ONCE = 400;

/** @type {WeakMap<Element, Promise<void>>} */
const loading = new WeakMap();

/**
 * A placeholder, which the diff replaces when the server has sent it.
 * @param {Side} before
 * @param {Side} after
 */
export function diffView(before, after) {
  const placeholder = h('div', { 'aria-busy': 'true' });
  const shown = api.diff(withLineFeeds(before.text), withLineFeeds(after.text)).then(
    (runs) => placeholder.replaceWith(card(runs, before, after)),
    (error) => placeholder.replaceWith(empty(`No diff: ${api.ApiError.from(error).reason}`)),
  );
  loading.set(placeholder, shown);
  return placeholder;
}

/** Diffs that follow the text in an editor. The old ones stay on show until the new have come. */
export class DiffPanel {
  #requests = new Latest();
  #content;

  /**
   * @param {HTMLElement} element
   * @param {() => Child[]} content
   */
  constructor(element, content) {
    this.element = element;
    this.#content = content;
  }

  update(delay = TYPING_PAUSE) {
    const load = async () => {
      const next = h('div', {}, this.#content());
      await Promise.all(Array.from(next.querySelectorAll('[aria-busy]'), (one) => loading.get(one)));
      return Array.from(next.childNodes);
    };
    this.#requests.run(load, {
      delay,
      done: (nodes) => fill(this.element, nodes),
      failed: ({ reason }) => fill(this.element, empty(reason)),
    });
  }

  stop() {
    this.#requests.cancel();
  }
}

/** @type {(runs: Run[], before: Side, after: Side) => HTMLElement} */
function card(runs, before, after) {
  let [from, to] = [0, 0];
  const rows = runs.flatMap(({ kind, lines }) =>
    lines.map((text) => ({
      kind,
      text,
      from: kind === 'added' ? undefined : ++from,
      to: kind === 'removed' ? undefined : ++to,
    })),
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
