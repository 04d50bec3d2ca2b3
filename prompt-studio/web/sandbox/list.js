/** @import { Child } from '../dom.js' */
/** @import { Listing } from './types.js' */
import { button, empty, fill, h } from '../dom.js';
import { linkToSet } from '../route.js';
import { navigate, unsavedDot } from '../sidebar.js';
import { fromUnix, timeView } from '../time.js';
import { isName, sameName, stemOf } from './set.js';

/** The searchable list of sets, with the damaged files and the deleted sets below it. */
export class SetList {
  #hasDraft;
  /** @type {Map<string, HTMLElement>} */
  #links = new Map();
  /** @type {string | null} */
  #current = null;
  #shown = '';
  #nothing = empty('');
  #list = h('div', { class: 'groups sets' });
  search = h('input', { type: 'search', placeholder: 'Search sets', 'aria-label': 'Search sets' });

  /**
   * @param {(name: string) => boolean} hasDraft
   * @param {(() => unknown) | null} create Null if the user may not.
   */
  constructor(hasDraft, create) {
    this.#hasDraft = hasDraft;
    const bar = h(
      'div',
      { class: 'bar' },
      this.search,
      create && button('New', create, { 'aria-label': 'New set' }),
    );
    this.element = h('nav', { 'aria-label': 'Prompt sets' }, bar, this.#list);
    this.search.addEventListener('input', () => this.#filter());
    this.element.addEventListener('keydown', (event) =>
      navigate(
        event,
        this.search,
        [...this.#list.querySelectorAll('a')].filter((link) => !link.hidden),
      ),
    );
  }

  /** @param {Listing} listing */
  show(listing) {
    const json = JSON.stringify(listing);
    if (json === this.#shown) return;
    this.#shown = json;
    const focused = [...this.#links].find(([, link]) => link === document.activeElement)?.[0];
    this.#links.clear();
    const sets = listing.promptsets.map(({ name, model, updated_at, catalog_prompt }) => {
      const time = updated_at > 0 && timeView(fromUnix(updated_at), { brief: true });
      const facts = h('small', {}, h('span', { class: 'name' }, model || 'no model'), time);
      const origin = { class: 'badge', title: `A template of ${catalog_prompt}` };
      return this.#link(name, name, catalog_prompt && h('span', origin, 'catalog'), facts);
    });
    const damaged = listing.damaged.map(({ file, message }) => {
      const name = stemOf(file);
      const shadowed = listing.promptsets.some((set) => sameName(set.name, name));
      const badge = h('span', { class: 'badge broken' }, 'damaged');
      // No route reaches a file whose name is invalid or another set's, so its fault is told here.
      return name !== file && isName(name) && !shadowed
        ? this.#link(name, file, badge)
        : h(
            'div',
            { class: 'stray' },
            h('span', { class: 'name' }, file),
            badge,
            h('small', {}, message),
          );
    });
    const deleted = listing.deleted.map((name) => this.#link(name, name));
    const sections = Object.entries({ Sets: sets, 'Damaged files': damaged, Deleted: deleted })
      .filter(([, entries]) => entries.length > 0)
      .map(([title, entries]) =>
        h('section', { 'aria-label': title }, h('h2', {}, title), entries),
      );
    fill(this.#list, sections, this.#nothing);
    this.#filter();
    this.select(this.#current);
    if (focused) this.#links.get(focused)?.focus();
  }

  /** @param {string | null} current */
  select(current) {
    this.#current = current;
    for (const [name, link] of this.#links) link.ariaCurrent = name === current ? 'page' : null;
  }

  /** @param {string} name Of a set whose draft came or went. */
  mark(name) {
    this.#links
      .get(name)
      ?.querySelector('.dot')
      ?.replaceWith(unsavedDot(this.#hasDraft(name)));
  }

  /**
   * @param {string} name
   * @param {string} label
   * @param {Child[]} rest
   */
  #link(name, label, ...rest) {
    const parts = [h('span', { class: 'name' }, label), unsavedDot(this.#hasDraft(name))];
    const link = h('a', { href: linkToSet(name) }, parts, rest);
    this.#links.set(name, link);
    return link;
  }

  #filter() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    /** @type {HTMLElement[]} */
    const entries = Array.from(this.#list.querySelectorAll('a, .stray'));
    for (const entry of entries) {
      entry.hidden = !words.every((word) => entry.textContent?.toLowerCase().includes(word));
    }
    this.#nothing.textContent = entries.length > 0 ? 'No set matches.' : 'No sets yet.';
    this.#nothing.hidden = entries.some((entry) => !entry.hidden);
  }
}
