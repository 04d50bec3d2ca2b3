/** @import { Contents, Target, User } from './types.js' */
import { Catalog } from './catalog.js';
import { cancelDialogs, hasDialog } from './dialog.js';
import { button, h } from './dom.js';
import { brand } from './gate.js';
import { isUnder, linkTo, routedType, SANDBOX } from './route.js';
import { Sandbox } from './sandbox/sandbox.js';
import { OWN } from './targets.js';
import { themePicker } from './theme.js';

/** How often a page on show looks for a new release and for saves elsewhere, in milliseconds. */
const REFRESH_INTERVAL = 30_000;

/** The signed-in page: a frame around the catalog or the sandbox, as the address says. */
export class Studio {
  /** One for each target, the user's own first. */
  #catalogs;
  #picker;
  #sandbox;
  /** @type {Catalog | Sandbox} The one on show. */
  #area;
  #listening = new AbortController();
  #refreshing = setInterval(() => this.#refresh(), REFRESH_INTERVAL);
  #links = [h('a', { href: OWN.route }, 'Catalog'), h('a', { href: SANDBOX }, 'Sandbox')];
  #menu = button('Prompts', () => this.#showMenu(this.#menu.ariaExpanded !== 'true'), {
    class: 'button menu',
    'aria-expanded': 'false',
  });

  /**
   * @param {User} user
   * @param {{target: Target, contents: Contents}[]} lists
   * @param {(() => void) | null} signOut Null if the host application signed the user in.
   */
  constructor(user, lists, signOut) {
    this.#catalogs = lists.map(({ target, contents }) => new Catalog(user, target, contents));
    const [catalog] = this.#catalogs;
    const hasSandbox = user.sandbox && user.can_view;
    const sandbox = hasSandbox ? new Sandbox(user, (type) => catalog.load(type)) : null;
    if (sandbox && user.can_edit) catalog.openInSandbox = (draft) => sandbox.openPrompt(draft);
    this.#area = catalog;
    this.#sandbox = sandbox;
    this.#picker = h(
      'select',
      {},
      lists.map(({ target }) => h('option', {}, target.label)),
    );
    this.#picker.addEventListener('change', () => {
      const type = this.#area instanceof Catalog ? routedType(this.#area.target) : null;
      location.hash = linkTo(type ?? '', lists[this.#picker.selectedIndex].target);
    });
    const canPublish = lists.some(({ target }) => target.users);

    const skip = () => this.#area.element.querySelector('textarea')?.focus();
    const aside = h(
      'aside',
      {},
      h('header', {}, brand(), this.#menu),
      sandbox && h('nav', { class: 'areas', 'aria-label': 'Studio' }, this.#links),
      canPublish && h('label', { class: 'target' }, 'Editing for', this.#picker),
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
    addEventListener('focus', () => this.#refresh(), { signal });
    addEventListener('visibilitychange', () => this.#refresh(), { signal });
    addEventListener('beforeunload', (event) => this.#guardDrafts(event), { signal });
  }

  close() {
    this.#listening.abort();
    clearInterval(this.#refreshing);
    for (const catalog of this.#catalogs) catalog.leave();
    this.#sandbox?.close();
  }

  route() {
    cancelDialogs();
    const catalog = this.#catalogs.find(({ target }) => isUnder(target.route)) ?? this.#catalogs[0];
    const area = (isUnder(SANDBOX) && this.#sandbox) || catalog;
    this.#picker.selectedIndex = this.#catalogs.indexOf(catalog);
    this.element.dataset.area = area !== catalog ? 'sandbox' : catalog.target.users ? 'shared' : 'own';
    const isOtherTarget = area !== this.#area && area === catalog && this.#catalogs.length > 1;
    if (area !== this.#area) {
      this.#area.leave();
      this.#area.element.replaceWith(area.element);
      this.#area.sidebar.element.replaceWith(area.sidebar.element);
      this.#area = area;
    }
    area.route();
    // A change for one target can change how the prompts of another stand.
    if (isOtherTarget) area.refresh();
    const current = this.#links[area === catalog ? 0 : 1];
    // Coming back from the other area finds this one as it was left.
    current.href = location.hash;
    for (const link of this.#links) link.ariaCurrent = link === current ? 'true' : null;
    this.#menu.textContent = area === catalog ? 'Prompts' : 'Sets';
  }

  #refresh() {
    // Under a dialog, the user would agree to replace a version that they have not seen.
    if (!document.hidden && !hasDialog()) this.#area.refresh();
  }

  get #drafts() {
    const ofCatalogs = this.#catalogs.flatMap(({ drafts }) => [...drafts.values()]);
    return [...ofCatalogs, ...(this.#sandbox?.drafts ?? [])];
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
    if (hasDialog()) return;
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
