/** @import { Summary, User } from './types.js' */
import * as api from './api.js';
import { button, empty, fill, h } from './dom.js';
import { Draft } from './draft.js';
import { brand } from './gate.js';
import { Latest } from './latest.js';
import { notice } from './notices.js';
import { linkTo, routedType } from './route.js';
import { Screen } from './screen.js';
import { grouped, Sidebar } from './sidebar.js';
import { Tabs } from './tabs.js';
import { themePicker } from './theme.js';

/** The signed-in page: the list of prompts, and the screen of the one that the address names. */
export class Studio {
  #user;
  #prompts;
  #groups;
  #sidebar;
  /** @type {Map<string, Draft>} One for each prompt, so that a save can end after its screen has. */
  #drafts = new Map();
  /** @type {Screen | undefined} */
  #screen;
  /** @type {{group: string | null, tabs: Tabs<string>} | undefined} */
  #current;
  #requests = new Latest();
  #listening = new AbortController();
  #groupBar = h('div', { class: 'group-bar' });
  #stage = h('div', { class: 'stage' });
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
    this.#user = user;
    this.#groups = grouped(prompts);
    this.#prompts = [...this.#groups.values()].flat();
    this.#sidebar = new Sidebar(this.#groups);
    for (const prompt of prompts) {
      this.#sidebar.show(prompt, user.can_edit && Draft.isStored(user, prompt.type));
    }
    this.#sidebar.element.addEventListener('click', ({ target }) => {
      if (target instanceof Element && target.closest('a')) this.#showMenu(false);
    });
    const skip = () => this.#stage.querySelector('textarea')?.focus();
    const footer = h(
      'footer',
      {},
      h('span', { class: 'user', title: user.id }, user.id),
      signOut && button('Sign out', signOut, { class: 'button small quiet' }),
      themePicker(),
    );
    this.element = h(
      'div',
      { class: 'studio' },
      button('Skip to the editor', skip, { class: 'button skip' }),
      h('aside', {}, h('header', {}, brand(), this.#menu), this.#sidebar.element, footer),
      h('main', {}, this.#groupBar, this.#stage),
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
    this.#requests.cancel();
    this.#screen?.close();
  }

  /** Shows the prompt that the address names, or else the first. */
  route() {
    const type = routedType() ?? this.#prompts[0]?.type;
    const prompt = this.#prompts.find((other) => other.type === type);
    this.#requests.cancel();
    this.#screen?.close();
    this.#screen = undefined;
    this.#sidebar.select(type);
    if (!prompt) {
      this.#current = undefined;
      document.title = 'Prompt Studio';
      fill(this.#groupBar);
      fill(
        this.#stage,
        empty(type ? `There is no prompt named “${type}”.` : 'The catalog has no prompts.'),
      );
      return;
    }
    history.replaceState(null, '', linkTo(type));
    document.title = `${type} · Prompt Studio`;
    this.#showGroup(prompt);
    fill(this.#stage, h('p', { class: 'empty loading' }, 'Loading…'));
    this.#requests.run(() => this.#load(type), {
      done: (draft) => {
        this.#screen = new Screen(draft);
        fill(this.#stage, this.#screen.element);
      },
      failed: ({ message }) => {
        const retry = button('Try again', () => this.route());
        fill(
          this.#stage,
          h('div', { class: 'screen' }, notice('error', 'Not loaded.', message, retry)),
        );
      },
    });
  }

  /** @param {string} type */
  async #load(type) {
    const known = this.#drafts.get(type);
    if (known) {
      // Unsaved text must stay within reach while the server is down.
      await known.refresh().catch((error) => known.dirty || Promise.reject(error));
      return known;
    }
    const detail = await api.get(type);
    const raced = this.#drafts.get(type);
    if (raced) return raced;
    const draft = new Draft(this.#user, detail);
    const list = () => this.#sidebar.show(draft.detail, draft.dirty);
    draft.addEventListener('change', list);
    list();
    this.#drafts.set(type, draft);
    return draft;
  }

  /** @param {Summary} prompt */
  #showGroup({ type, group }) {
    // Rebuilding the tabs within one group would drop the focus.
    if (group === null || this.#current?.group !== group) {
      const types =
        group === null ? [type] : (this.#groups.get(group) ?? []).map((other) => other.type);
      const tabs = new Tabs('Prompts of this group', types, this.#stage, (chosen) => {
        location.hash = linkTo(chosen);
      });
      this.#current = { group, tabs };
      fill(this.#groupBar, h('span', { class: 'group' }, group ?? 'Ungrouped'), tabs.element);
    }
    this.#current.tabs.select(type);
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
      this.#screen?.save();
    } else {
      this.#showMenu(true);
      this.#sidebar.search.focus();
      this.#sidebar.search.select();
    }
  }

  /** @param {BeforeUnloadEvent} event */
  #guardDrafts(event) {
    if ([...this.#drafts.values()].some((draft) => draft.atRisk)) event.preventDefault();
  }
}
