/** @import { Summary, User } from './types.js' */
import { Catalog } from './catalog.js';
import { button, h } from './dom.js';
import { brand } from './gate.js';
import { inSandbox, PROMPTS, SANDBOX } from './route.js';
import { Sandbox } from './sandbox/sandbox.js';
import { themePicker } from './theme.js';

/** The signed-in page: a frame around the catalog or the sandbox, as the address says. */
export class Studio {
  #catalog;
  #sandbox;
  /** @type {Catalog | Sandbox} The one on show. */
  #area;
  #listening = new AbortController();
  #links = [h('a', { href: PROMPTS }, 'Catalog'), h('a', { href: SANDBOX }, 'Sandbox')];
  #menu = button('Prompts', () => this.#showMenu(this.#menu.ariaExpanded !== 'true'), {
    class: 'button menu',
    'aria-expanded': 'false',
  });

  /**
   * @param {User} user
   * @param {Summary[]} prompts
   * @param {(() => void) | null} signOut Null if the host application signed the user in.
   */
  constructor(user, prompts, signOut) {
    const catalog = new Catalog(user, prompts);
    const sandbox = user.sandbox ? new Sandbox(user, (type) => catalog.load(type)) : null;
    if (sandbox && user.can_edit) catalog.openInSandbox = (draft) => sandbox.openPrompt(draft);
    this.#area = this.#catalog = catalog;
    this.#sandbox = sandbox;

    const skip = () => this.#area.element.querySelector('textarea')?.focus();
    const aside = h(
      'aside',
      {},
      h('header', {}, brand(), this.#menu),
      sandbox && h('nav', { class: 'areas', 'aria-label': 'Studio' }, this.#links),
      catalog.sidebar.element,
      h(
        'footer',
        {},
        h('span', { class: 'user', title: user.id }, user.id),
        signOut && button('Sign out', signOut, { class: 'button small quiet' }),
        themePicker(),
      ),
    );
    aside.addEventListener('click', ({ target }) => {
      if (target instanceof Element && target.closest('.groups a')) this.#showMenu(false);
    });
    this.element = h(
      'div',
      { class: 'studio' },
      button('Skip to the editor', skip, { class: 'button skip' }),
      aside,
      catalog.element,
    );

    const { signal } = this.#listening;
    addEventListener('keydown', (event) => this.#shortcut(event), { signal });
    addEventListener('pagehide', () => this.#drafts.forEach((draft) => draft.persist()), {
      signal,
    });
    addEventListener('beforeunload', (event) => this.#guardDrafts(event), { signal });
  }

  close() {
    this.#listening.abort();
    this.#catalog.leave();
    this.#sandbox?.close();
  }

  route() {
    const area = (inSandbox() && this.#sandbox) || this.#catalog;
    if (area !== this.#area) {
      this.#area.leave();
      this.#area.element.replaceWith(area.element);
      this.#area.sidebar.element.replaceWith(area.sidebar.element);
      this.#area = area;
    }
    area.route();
    const current = this.#links[area === this.#catalog ? 0 : 1];
    // Coming back from the other area finds this one as it was left.
    current.href = location.hash;
    for (const link of this.#links) link.ariaCurrent = link === current ? 'true' : null;
    this.#menu.textContent = area === this.#catalog ? 'Prompts' : 'Sets';
  }

  get #drafts() {
    return [...this.#catalog.drafts.values(), ...(this.#sandbox?.drafts ?? [])];
  }

  /** @param {boolean} open In a narrow window the list is folded away. */
  #showMenu(open) {
    if (!open && this.#menu.ariaExpanded === 'true') this.#menu.focus();
    this.#menu.ariaExpanded = String(open);
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    const key =
      (event.ctrlKey || event.metaKey) &&
      !event.altKey &&
      !event.shiftKey &&
      event.key.toLowerCase();
    if (key !== 's' && key !== 'k') return;
    event.preventDefault();
    if (document.querySelector('dialog[open]')) return;
    if (key === 's') {
      this.#area.save();
    } else {
      this.#showMenu(true);
      this.#area.sidebar.search.focus();
      this.#area.sidebar.search.select();
    }
  }

  /** @param {BeforeUnloadEvent} event */
  #guardDrafts(event) {
    if (this.#drafts.some((draft) => draft.atRisk)) event.preventDefault();
  }
}
