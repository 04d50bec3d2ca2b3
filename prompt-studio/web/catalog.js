/** @import { Summary, User } from './types.js' */
import * as api from './api.js';
import { button, empty, fill, h } from './dom.js';
import { Draft } from './draft.js';
import { Latest } from './latest.js';
import { notice } from './notices.js';
import { linkTo, routedType } from './route.js';
import { Screen } from './screen.js';
import { grouped, Sidebar } from './sidebar.js';
import { Tabs } from './tabs.js';

/** The list of prompts, and the screen of the one that the address names. */
export class Catalog {
  #user;
  #prompts;
  #groups;
  /** @type {Screen | undefined} */
  #screen;
  /** @type {{group: string | null, tabs: Tabs<string>} | undefined} */
  #current;
  #requests = new Latest();
  #groupBar = h('div', { class: 'group-bar' });
  #stage = h('div', { class: 'stage' });
  element = h('main', {}, this.#groupBar, this.#stage);
  /** @type {Map<string, Draft>} One for each prompt, so that a save can end after its screen has. */
  drafts = new Map();
  /** @type {((draft: Draft) => Promise<void>) | undefined} */
  openInSandbox;

  /**
   * @param {User} user
   * @param {Summary[]} prompts
   */
  constructor(user, prompts) {
    this.#user = user;
    this.#groups = grouped(prompts);
    this.#prompts = [...this.#groups.values()].flat();
    this.sidebar = new Sidebar(this.#groups);
    for (const prompt of prompts) {
      this.sidebar.show(prompt, user.can_edit && Draft.isStored(user, prompt.type));
    }
  }

  leave() {
    this.#requests.cancel();
    this.#screen?.close();
    this.#screen = undefined;
  }

  save() {
    this.#screen?.save();
  }

  /** Shows the prompt that the address names, or else the first. */
  route() {
    const type = routedType() ?? this.#prompts[0]?.type;
    const prompt = this.#prompts.find((other) => other.type === type);
    this.leave();
    this.sidebar.select(type);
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
    this.#requests.run(() => this.load(type), {
      done: (draft) => {
        this.#screen = new Screen(draft, this.openInSandbox?.bind(null, draft) ?? null);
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
  async load(type) {
    const known = this.drafts.get(type);
    if (known) {
      // Unsaved text must stay within reach while the server is down.
      await known.refresh().catch((error) => known.dirty || Promise.reject(error));
      return known;
    }
    const detail = await api.get(type);
    const raced = this.drafts.get(type);
    if (raced) return raced;
    const draft = new Draft(this.#user, detail);
    const list = () => this.sidebar.show(draft.detail, draft.dirty);
    draft.addEventListener('change', list);
    list();
    this.drafts.set(type, draft);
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
}
