/** @import { Diagnostic } from './types.js' */
/** @import { Range } from './text.js' */
/** @import { Span } from './highlight.js' */
import { h } from './dom.js';
import { rangeOf, sharedEnds } from './text.js';

/** Beyond this many characters, colouring on every key would make typing lag. */
const LONGEST_COLOURED = 200_000;

/**
 * A transparent textarea over a coloured copy of its text. The browser's own control keeps undo,
 * input methods and screen readers working, and lets Tab move on.
 */
export class Editor {
  #colour;
  #text = '';
  #height = 0;
  /** @type {Span[]} */
  #marks = [];
  /** @type {string[]} What each line shows, so that only changed lines are rebuilt. */
  #painted = [];
  #lines = h('div', { class: 'lines', 'aria-hidden': 'true' });
  input = h('textarea', {
    spellcheck: 'false',
    autocapitalize: 'off',
    autocomplete: 'off',
  });
  element = h('div', { class: 'editor' }, h('div', { class: 'sheet' }, this.#lines, this.input));

  /**
   * @param {string} label
   * @param {(text: string) => Span[]} colour
   * @param {(text: string) => void} onEdit
   */
  constructor(label, colour, onEdit) {
    this.input.ariaLabel = label;
    this.#colour = colour;
    this.#paint();
    this.input.addEventListener('input', () => onEdit(this.input.value));
    // The textarea scrolls itself in the moment before the copy grows.
    this.input.addEventListener('scroll', () => this.input.scrollTo(0, 0));
    new ResizeObserver(() => this.#keepCursorInView()).observe(this.element);
  }

  /** @param {string} text */
  show(text) {
    if (this.input.value !== text) this.input.value = text;
    if (this.#text === text) return;
    // Until the next check answers, marks move with the text around them.
    const { head, tail } = sharedEnds(this.#text, text);
    const shift = text.length - this.#text.length;
    this.#marks = this.#marks.flatMap((mark) => {
      if (mark.end <= head) return mark;
      if (mark.start < this.#text.length - tail) return [];
      return { ...mark, start: mark.start + shift, end: mark.end + shift };
    });
    this.#text = text;
    this.#paint();
  }

  /** @param {Diagnostic[]} diagnostics */
  mark(diagnostics) {
    this.#marks = diagnostics.flatMap((diagnostic) => {
      const range = rangeOf(this.#text, diagnostic);
      return range ? { ...range, kind: diagnostic.severity } : [];
    });
    this.input.ariaInvalid = String(diagnostics.some(({ severity }) => severity === 'error'));
    this.#paint();
  }

  /** @param {Range} range */
  select({ start, end }) {
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(start, end);
    this.#lineAt(start).scrollIntoView({ block: 'nearest' });
  }

  /** @param {string} text Replaces the selection. */
  insert(text) {
    const { selectionStart: start, selectionEnd: end } = this.input;
    this.select({ start, end });
    // Deprecated, but the only way to insert that Undo can take back.
    if (document.execCommand('insertText', false, text)) return;
    this.input.setRangeText(text, start, end, 'end');
    this.input.dispatchEvent(new Event('input'));
  }

  /** @param {number} offset */
  #lineAt(offset) {
    return this.#lines.children[this.#text.slice(0, offset).split('\n').length - 1];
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

  #paint() {
    const text = this.#text;
    const colours = text.length > LONGEST_COLOURED ? [] : this.#colour(text);
    const lines = layOut(text, colours, this.#marks);
    const keys = lines.map((line) => JSON.stringify(line));
    const { head, tail } = sharedEnds(this.#painted, keys);
    const old = Array.from(this.#lines.children);
    for (const element of old.slice(head, old.length - tail)) element.remove();
    const fresh = document.createDocumentFragment();
    for (const { severity, pieces } of lines.slice(head, lines.length - tail)) {
      const nodes = pieces.map(([kind, part]) => (kind ? h('span', { class: kind }, part) : part));
      fresh.append(h('div', { class: `line ${severity}` }, nodes));
    }
    this.#lines.insertBefore(fresh, old[old.length - tail] ?? null);
    this.#painted = keys;
  }
}

/**
 * Cuts text into lines, and each line wherever a colour or a mark starts or ends.
 * @param {string} text
 * @param {Span[]} colours
 * @param {Span[]} marks
 */
function layOut(text, colours, marks) {
  let [at, nextColour] = [0, 0];
  /** @param {Span[]} spans */
  const worst = (spans) => (spans.find(({ kind }) => kind === 'error') ?? spans[0])?.kind ?? '';
  return text.split('\n').map((line) => {
    const lineEnd = at + line.length;
    const here = marks.filter(({ start, end }) => start <= lineEnd && (end > at || start === at));
    /** @type {[kind: string, text: string][]} */
    const pieces = [];
    while (at < lineEnd) {
      while (colours[nextColour]?.end <= at) nextColour++;
      const colour = colours.at(nextColour);
      const edges = (colour ? [colour, ...here] : here).flatMap(({ start, end }) => [start, end]);
      const to = Math.min(lineEnd, ...edges.filter((edge) => edge > at));
      const mark = worst(here.filter(({ start, end }) => start <= at && at < end));
      const kind = colour && colour.start <= at ? colour.kind : '';
      pieces.push([mark ? `${kind} marked ${mark}` : kind, text.slice(at, to)]);
      at = to;
    }
    at++;
    return { severity: worst(here), pieces };
  });
}
