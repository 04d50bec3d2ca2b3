/** @import { Diagnostic } from './types.js' */
/** @import { Range } from './text.js' */
import { fill, h } from './dom.js';
import { Latest } from './latest.js';
import { rangeOf, sharedEnds } from './text.js';

/** @typedef {Range & {kind: string}} Span */
/** @typedef {Range & {text: string}} Edit */
/** @typedef {(text: string, signal: AbortSignal) => Promise<Span[]>} Colour */

/** Beyond this many characters, the coloured copy would make typing lag. */
const LONGEST_COLOURED = 200_000;
/** How long typing must pause before the colours are renewed, in milliseconds. */
const COLOURING_PAUSE = 80;

/**
 * A transparent textarea over a coloured copy of its text. The browser's own control keeps undo,
 * input methods and screen readers working, and lets Tab move on.
 */
export class Editor {
  #colour;
  #requests = new Latest();
  #text = '';
  #height = 0;
  /** @type {Span[]} In order, and without overlaps. */
  #colours = [];
  /** @type {Span[]} */
  #marks = [];
  /** @type {WeakMap<Element, string>} What each line shows, so that only changed lines are rebuilt. */
  #painted = new WeakMap();
  #lines = h('div', { class: 'lines', 'aria-hidden': 'true' }, h('div', { class: 'line' }));
  input = h('textarea', {
    spellcheck: 'false',
    autocapitalize: 'off',
    autocomplete: 'off',
  });
  element = h('div', { class: 'editor' }, h('div', { class: 'sheet' }, this.#lines, this.input));

  /**
   * @param {string} label
   * @param {Colour} colour
   * @param {(text: string) => void} onEdit
   */
  constructor(label, colour, onEdit) {
    this.input.ariaLabel = label;
    this.#colour = colour;
    this.input.addEventListener('input', () => onEdit(this.input.value));
    // The textarea scrolls itself in the moment before the copy grows.
    this.input.addEventListener('scroll', () => this.input.scrollTo(0, 0));
    new ResizeObserver(() => this.#keepCursorInView()).observe(this.element);
  }

  /** @param {string} text Only the lines that differ are painted. */
  show(text) {
    if (this.input.value !== text) this.input.value = text;
    const old = this.#text;
    if (old === text) return;
    const { head, tail } = sharedEnds(old, text);
    // Until the server answers, colours and marks move with the text around them.
    const change = { start: head, end: old.length - tail, shift: text.length - old.length };
    this.#marks = moved(this.#marks, change, false);
    this.#colours = moved(this.#colours, change, true);
    this.#text = text;

    const first = breaksIn(text, 0, head);
    const added = breaksIn(text, head, text.length - tail) - breaksIn(old, head, change.end);
    const line = this.#lines.children[first];
    for (let left = added; left > 0; left--) line.after(h('div', { class: 'line' }));
    for (let left = added; left < 0; left++) line.nextElementSibling?.remove();
    this.#paint(line, lineStart(text, head), text.length - tail);

    if (text.length > LONGEST_COLOURED) return this.#recolour([]);
    this.#requests.run((signal) => this.#colour(text, signal), {
      delay: old ? COLOURING_PAUSE : 0,
      done: (colours) => this.#recolour(colours),
      // The list of problems says so if the server cannot be reached.
      failed: () => {},
    });
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    const hadMarks = this.#lines.querySelector('.error, .warning');
    this.#marks = diagnostics.flatMap((diagnostic) => {
      const range = rangeOf(this.#text, diagnostic);
      return range ? { ...range, kind: diagnostic.severity } : [];
    });
    this.input.ariaInvalid = String(diagnostics.some(({ severity }) => severity === 'error'));
    if (hadMarks || this.#marks.length > 0) this.#paint();
  }

  /** @param {Range} range */
  select({ start, end }) {
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(start, end);
    this.#lineAt(start).scrollIntoView({ block: 'nearest' });
  }

  /** @param {Edit[]} edits In order. They are made as one, so that one Undo takes them back. */
  apply(edits) {
    const [start, end] = [edits[0].start, edits[edits.length - 1].end];
    const parts = edits.map(
      (edit, at) => edit.text + this.#text.slice(edit.end, edits[at + 1]?.start ?? end),
    );
    this.select({ start, end });
    // Deprecated, but the only way to insert that Undo can take back.
    if (document.execCommand('insertText', false, parts.join(''))) return;
    this.input.setRangeText(parts.join(''), start, end, 'end');
    this.input.dispatchEvent(new Event('input'));
  }

  /** @param {number} offset Where that place of the text is on the screen. */
  boxAt(offset) {
    const line = this.#lineAt(offset);
    const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    let left = offset - lineStart(this.#text, offset);
    for (let node; (node = nodes.nextNode()) instanceof Text; left -= node.length) {
      if (left > node.length) continue;
      const place = document.createRange();
      place.setStart(node, left);
      return place.getBoundingClientRect();
    }
    return line.getBoundingClientRect();
  }

  /** @param {number} offset */
  #lineAt(offset) {
    return this.#lines.children[breaksIn(this.#text, 0, offset)];
  }

  /** The list of problems grows into the editor, and would cover the line that caused them. */
  #keepCursorInView() {
    const { bottom, height } = this.element.getBoundingClientRect();
    const lost = this.#height - height;
    this.#height = height;
    if (lost <= 0 || document.activeElement !== this.input) return;
    const line = this.#lineAt(this.input.selectionEnd).getBoundingClientRect();
    if (line.bottom > bottom && line.top < bottom + lost) this.element.scrollTop += lost;
  }

  /** @param {Span[]} colours */
  #recolour(colours) {
    this.#requests.cancel();
    const old = this.#colours;
    /** @type {(span: Span, at: number) => boolean} */
    const isAsBefore = ({ start, end, kind }, at) =>
      start === old[at].start && end === old[at].end && kind === old[at].kind;
    if (colours.length === old.length && colours.every(isAsBefore)) return;
    this.#colours = colours;
    this.#paint();
  }

  /**
   * @param {Element | null} line The first to paint, which begins at `start`.
   * @param {number} last A place on the last.
   */
  #paint(line = this.#lines.firstElementChild, start = 0, last = this.#text.length) {
    const [text, colours] = [this.#text, this.#colours];
    for (let next = 0; line && start <= last; line = line.nextElementSibling) {
      const end = text.includes('\n', start) ? text.indexOf('\n', start) : text.length;
      while (colours[next]?.end <= start) next++;
      const marks = this.#marks.filter(
        (mark) => mark.start <= end && (mark.end > start || mark.start === start),
      );
      const pieces = cut(text, { start, end }, colours, next, marks);
      const key = JSON.stringify([worst(marks), pieces]);
      if (this.#painted.get(line) !== key) {
        this.#painted.set(line, key);
        line.className = `line ${worst(marks)}`;
        fill(
          line,
          pieces.map(([kind, part]) => (kind ? h('span', { class: kind }, part) : part)),
        );
      }
      start = end + 1;
    }
  }
}

/** @type {(text: string, offset: number) => number} */
const lineStart = (text, offset) => (offset ? text.lastIndexOf('\n', offset - 1) + 1 : 0);

/** @type {(text: string, start: number, end: number) => number} */
function breaksIn(text, start, end) {
  let count = 0;
  for (let at = start; (at = text.indexOf('\n', at) + 1) > 0 && at <= end;) count++;
  return count;
}

/**
 * Moves `spans` in place, and leaves out those that the change touches, unless it lies inside one
 * that `stretches`.
 * @type {(spans: Span[], change: Range & {shift: number}, stretches: boolean) => Span[]}
 */
const moved = (spans, { start, end, shift }, stretches) =>
  spans.filter((span) => {
    if (span.end <= start) return true;
    if (span.start >= end) span.start += shift;
    else if (!stretches || span.start > start || span.end < end) return false;
    span.end += shift;
    return true;
  });

/** @param {Span[]} marks */
const worst = (marks) => (marks.find(({ kind }) => kind === 'error') ?? marks[0])?.kind ?? '';

/**
 * Cuts a line wherever a colour or a mark starts or ends. No colour before `next` reaches it.
 * @type {(text: string, line: Range, colours: Span[], next: number, marks: Span[]) => [kind: string, text: string][]}
 */
function cut(text, line, colours, next, marks) {
  /** @type {[string, string][]} */
  const pieces = [];
  for (let at = line.start; at < line.end;) {
    while (colours[next]?.end <= at) next++;
    const colour = colours.at(next);
    const edges = (colour ? [colour, ...marks] : marks).flatMap(({ start, end }) => [start, end]);
    const to = Math.min(line.end, ...edges.filter((edge) => edge > at));
    const mark = worst(marks.filter(({ start, end }) => start <= at && at < end));
    const kind = colour && colour.start <= at ? colour.kind : '';
    pieces.push([mark ? `${kind} marked ${mark}` : kind, text.slice(at, to)]);
    at = to;
  }
  return pieces;
}
