/** @import { Branch, Tree } from '../types.js' */
import { markdown } from '../api.js';
import { button, counted, h } from '../dom.js';
import { sharedEnds } from '../text.js';

/** @typedef {(text: string) => Branch[] | Promise<Branch[]>} Parse */

/** Laying text out is what takes time, so a longer one is shown in parts of this many characters. */
const PART = 40_000;
/** Milliseconds between two paints of a growing text. */
const PAUSE = 60;

/**
 * Long text as several blocks, cut at line ends if it has any. Within one block, text that keeps
 * changing its direction takes quadratic time to lay out.
 * @param {string} text
 */
function inBlocks(text) {
  const parts = text.match(/[^]{1,3000}(?:\n|$)|[^]{3000}/gu) ?? [];
  return parts.length > 1 ? parts.map((part) => h('span', { class: 'part' }, part)) : [text];
}

/** @type {(tree: Branch) => HTMLElement} */
const build = ({ tag, attributes, children }) => h(tag, attributes, children.flatMap(nodes));

/** @type {(tree: Tree) => (HTMLElement | string)[]} */
const nodes = (tree) => (typeof tree === 'string' ? inBlocks(tree) : [build(tree)]);

/** @type {(text: string) => Branch[]} */
export const verbatim = (text) => (text ? [{ tag: 'pre', children: [text] }] : []);

/** A model's text, which may grow. Blocks that stay the same keep their nodes, and any selection. */
export class TextView {
  #parse;
  #timer = 0;
  #painting = Promise.resolve();
  #pause = PAUSE;
  /** @type {string[]} */
  #painted = [];
  #formatted = '';
  /** Where the text on show ends. */
  #end = 0;
  #blocks = h('div', { class: 'markdown' });
  #more = button('', () => this.#showMore(), { class: 'fold', hidden: true });
  element = h('div', { class: 'text-view' }, this.#blocks, this.#more);

  /**
   * @param {string} [text]
   * @param {Parse} [parse]
   */
  constructor(text = '', parse = markdown) {
    this.text = text;
    this.#parse = parse;
    this.paint();
  }

  /** @param {string} text */
  append(text) {
    this.text += text;
    this.#timer ||= setTimeout(() => this.paint(), this.#pause);
  }

  /** Resolves when all the text so far is on show. Paints take turns, so none overtakes a later one. */
  paint() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    return (this.#painting = this.#painting.then(async () => {
      const start = this.text.slice(0, this.#cut(PART));
      if (start !== this.#formatted) await this.#format(start);
      const left = this.text.length - this.#end;
      this.#more.hidden = left === 0;
      this.#more.textContent = left ? `Show more (${counted(left, 'character')} left)` : '';
    }));
  }

  /** Paints all the text anew, for a `parse` that now reads it differently. */
  repaint() {
    this.#painting = this.#painting.then(() => void (this.#formatted = ''));
    return this.paint();
  }

  /** @param {string} text */
  async #format(text) {
    // Without the server, the text is still shown.
    const trees = await Promise.resolve(this.#parse(text)).catch(() => verbatim(text));
    const began = performance.now();
    const keys = trees.map((tree) => JSON.stringify(tree));
    const { head } = sharedEnds(this.#painted, keys);
    for (const stale of Array.from(this.#blocks.children).slice(head)) stale.remove();
    for (const tree of trees.slice(head)) this.#blocks.append(build(tree));
    [this.#painted, this.#formatted, this.#end] = [keys, text, Math.max(this.#end, text.length)];
    // Text that is slow to lay out is painted less often, which leaves time for typing and for Stop.
    this.#blocks.getBoundingClientRect();
    this.#pause = Math.max(PAUSE, 10 * (performance.now() - began));
  }

  #showMore() {
    const end = this.#cut(this.#end + PART);
    const part = h('pre', { tabindex: -1 }, inBlocks(this.text.slice(this.#end, end)));
    this.#more.before(part);
    this.#end = end;
    this.paint();
    part.focus({ preventScroll: true });
  }

  /** @param {number} at Moved on if it would part the two halves of a character. */
  #cut(at) {
    return Math.min(this.text.length, (this.text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at);
  }
}
