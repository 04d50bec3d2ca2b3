/** @import { Contents, Entry, Orphan, Target, User } from './types.js' */
import * as api from './api.js';
import { button, empty, fill, h } from './dom.js';
import { draftedSubjects } from './draft-slot.js';
import { Draft } from './draft.js';
import { Latest } from './latest.js';
import { notice } from './notices.js';
import { RemovedScreen } from './removed.js';
import { linkTo, routedType } from './route.js';
import { Screen } from './screen.js';
import { grouped, Sidebar } from './sidebar.js';
import { Tabs } from './tabs.js';

const REMOVED = 'No longer in the catalog';

/** @type {(draft: Draft) => string} A screen is built for these, and replaced when they change. */
const shapeOf = ({ detail, readOnly, revision }) => {
  const { description, syntax, fields, functions, partials, sample_data } = detail;
  const buttons = readOnly && Math.sign(revision);
  return JSON.stringify([description, syntax, fields, functions, partials, sample_data, buttons]);
};

/** The list of prompts, and the screen of the one that the address names. */
export class Catalog {
  #user;
  /** @type {Entry[]} In the order of the list. */
  #prompts = [];
  /** @type {Orphan[]} */
  #orphans = [];
  /** @type {{screen: Screen | RemovedScreen, draft?: Draft, shape?: string} | undefined} */
  #shown;
  /** @type {{group: string | null, tabs: Tabs<string>} | undefined} */
  #current;
  #requests = new Latest();
  #refreshes = new Latest();
  #groupBar = h('div', { class: 'group-bar' });
  #stage = h('div', { class: 'stage' });
  element = h('main', {}, this.#groupBar, this.#stage);
  /** @type {Map<string, Draft>} One for each prompt, so that a save can end after its screen has. */
  drafts = new Map();
  /** @type {((draft: Draft) => Promise<void>) | undefined} */
  openInSandbox;

  /**
   * @param {User} user
   * @param {Target} target
   * @param {Contents} contents
   */
  constructor(user, target, contents) {
    // The privilege to publish is also that to edit what is published.
    this.#user = target.users ? { ...user, can_edit: true } : user;
    this.target = target;
    this.sidebar = new Sidebar(target);
    this.#list(contents);
  }

  leave() {
    this.#requests.cancel();
    this.#refreshes.cancel();
    this.#shown?.screen.close();
    this.#shown = undefined;
  }

  save() {
    if (this.#shown?.screen instanceof Screen) this.#shown.screen.save();
  }

  /** Catches up with a new release, and with saves elsewhere. A failure leaves all as it is. */
  refresh() {
    const type = routedType(this.target);
    const kindOfScreen = () => {
      const status = this.#prompts.find((prompt) => prompt.type === type)?.status;
      const orphan = this.#orphans.find((one) => one.type === type);
      return status === 'removed' ? `removed ${orphan?.revision}` : status && 'present';
    };
    this.#refreshes.run((signal) => api.list(signal, this.target), {
      done: (contents) => {
        const before = kindOfScreen();
        this.#list(contents);
        if (kindOfScreen() !== before) this.route();
        else this.#shown?.draft?.refresh().catch(() => {});
      },
      failed: () => {},
    });
  }

  /** Shows the prompt that the address names, or else the first. */
  route() {
    const type = routedType(this.target) ?? this.#prompts[0]?.type;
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
    history.replaceState(null, '', linkTo(type, this.target));
    document.title = `${type} · Prompt Studio`;
    this.#showGroup(prompt);
    if (prompt.status === 'removed') return this.#showRemoved(type);
    fill(this.#stage, h('p', { class: 'empty loading' }, 'Loading…'));
    this.#requests.run(() => this.load(type), {
      done: (draft) => this.#show(draft),
      failed: ({ code, message }) => {
        if (code === 'unknown_type') this.refresh();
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
      await known.refresh().catch((error) => {
        if (!known.dirty || error.code === 'unknown_type') throw error;
      });
      return known;
    }
    const detail = await api.get(type, this.target);
    const raced = this.drafts.get(type);
    if (raced) return raced;
    const draft = new Draft(this.#user, this.target, detail);
    draft.addEventListener('change', () => this.#follow(draft));
    this.#follow(draft);
    this.drafts.set(type, draft);
    return draft;
  }

  /** @param {Contents} contents */
  #list({ prompts, orphans }) {
    const drafted = draftedSubjects(this.target.drafts, this.#user.id);
    const gone = new Set([...orphans.map(({ type }) => type), ...drafted]);
    for (const { type } of prompts) gone.delete(type);
    const groups = grouped(prompts);
    const status = /** @type {const} */ ('removed');
    const removed = Array.from(gone, (type) => ({ type, group: REMOVED, description: '', status }));
    if (removed.length > 0) groups.set(REMOVED, [...(groups.get(REMOVED) ?? []), ...removed]);

    const outline = () => JSON.stringify(this.#prompts, ['type', 'group', 'description']);
    const before = outline();
    [this.#prompts, this.#orphans] = [[...groups.values()].flat(), orphans];
    // Rebuilding the links would drop the focus.
    if (outline() !== before) {
      this.#current = undefined;
      this.sidebar.list(groups);
      this.sidebar.select(routedType(this.target) ?? '');
    }
    for (const prompt of this.#prompts) {
      this.sidebar.show(prompt, this.drafts.get(prompt.type)?.dirty ?? drafted.has(prompt.type));
    }
  }

  /** @param {Draft} draft */
  #follow(draft) {
    this.sidebar.show(draft.detail, draft.dirty);
    if (this.#shown?.draft === draft && this.#shown.shape !== shapeOf(draft)) this.#show(draft);
  }

  /** @param {Draft} draft */
  #show(draft) {
    const wasTyping = this.#stage.contains(document.activeElement);
    this.#shown?.screen.close();
    const screen = new Screen(draft, this.openInSandbox?.bind(null, draft) ?? null);
    this.#shown = { screen, draft, shape: shapeOf(draft) };
    fill(this.#stage, screen.element);
    if (wasTyping) screen.element.querySelector('textarea')?.focus();
  }

  /** @param {string} type */
  #showRemoved(type) {
    this.drafts.delete(type);
    const orphan = this.#orphans.find((one) => one.type === type);
    const screen = new RemovedScreen(this.#user, this.target, type, orphan, () => this.refresh());
    this.#shown = { screen };
    fill(this.#stage, this.#shown.screen.element);
  }

  /** @param {Entry} prompt */
  #showGroup({ type, group }) {
    // Rebuilding the tabs within one group would drop the focus.
    if (group === null || this.#current?.group !== group) {
      const members = this.#prompts.filter((other) => other.group === group);
      const types = group === null ? [type] : members.map((other) => other.type);
      const tabs = new Tabs('Prompts of this group', types, this.#stage, (chosen) => {
        location.hash = linkTo(chosen, this.target);
      });
      this.#current = { group, tabs };
      fill(this.#groupBar, h('span', { class: 'group' }, group ?? 'Ungrouped'), tabs.element);
    }
    this.#current.tabs.select(type);
  }
}
