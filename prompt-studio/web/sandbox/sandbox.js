/** @import { Draft } from '../draft.js' */
/** @import { User } from '../types.js' */
/** @import { Created } from './create.js' */
/** @import { Listing } from './types.js' */
import { ApiError } from '../api.js';
import { button, fill, h } from '../dom.js';
import { draftedSubjects } from '../draft-slot.js';
import { Latest } from '../latest.js';
import { notice } from '../notices.js';
import { linkToSet, routedSet } from '../route.js';
import { AbsentScreen } from './absent.js';
import * as api from './api.js';
import { ChatPanel } from './chat-panel.js';
import { createBlank, createCopy, createFromPrompt } from './create.js';
import { SetDraft } from './draft.js';
import { Endpoint, howToConnect } from './endpoint.js';
import { rememberLineage } from './lineage.js';
import { SetList } from './list.js';
import { SetScreen } from './screen.js';
import { sameName } from './set.js';
import { TestPanel } from './test-panel.js';

/**
 * @typedef {{draft: SetDraft, endpoint: Endpoint, test: TestPanel, chat: ChatPanel}} Bench
 * What outlives a set's screen, so that a save or a reply can go on while another is on show.
 */

/** @type {(draft: SetDraft) => string} A screen is built for these, and replaced when they change. */
const shapeOf = ({ stored, dirty, damage, fields }) =>
  stored || dirty ? `set ${fields.catalog_prompt ?? ''}` : `absent ${damage}`;

/** The list of prompt sets, and the screen of the one that the address names. */
export class Sandbox {
  #user;
  #loadPrompt;
  /** @type {Endpoint | undefined} */
  #endpoint;
  /** @type {Listing} */
  #listing = { promptsets: [], damaged: [], deleted: [] };
  #lists = 0;
  /** @type {Map<string, Bench>} */
  #benches = new Map();
  /** @type {Map<string, Draft>} */
  #prompts = new Map();
  /** @type {{screen: SetScreen | AbsentScreen, draft: SetDraft, shape: string} | undefined} */
  #current;
  /** Whether the next screen takes the focus, because what had it is gone or has done its work. */
  #takeFocus = false;
  #requests = new Latest();
  #stage = h('div', { class: 'stage' });
  element = h('main', {}, this.#stage);

  /**
   * @param {User} user
   * @param {(type: string) => Promise<Draft>} loadPrompt
   */
  constructor(user, loadPrompt) {
    this.#user = user;
    this.#loadPrompt = loadPrompt;
    this.sidebar = new SetList(
      (name) =>
        this.#benches.get(name)?.draft.hasUnsavedText ??
        (user.can_edit && draftedSubjects('set', user.id).has(name)),
      user.can_edit ? () => this.#create() : null,
    );
  }

  get drafts() {
    return [...this.#benches.values()].map(({ draft }) => draft);
  }

  save() {
    if (this.#current?.screen instanceof SetScreen) this.#current.screen.save();
  }

  leave() {
    this.#requests.cancel();
    this.#current?.screen.close();
    this.#current = undefined;
  }

  close() {
    this.leave();
    for (const { test, chat } of this.#benches.values()) [test, chat].forEach((one) => one.stop());
  }

  /** Catches up with a new release, and with saves elsewhere. A failure leaves all as it is. */
  refresh() {
    const draft = this.#current?.draft;
    const prompt = this.#prompts.get(draft?.fields.catalog_prompt ?? '');
    Promise.allSettled([this.#list(), draft?.refresh(), prompt?.refresh()]);
  }

  /** Shows the set that the address names, or else the newest. */
  route() {
    const named = routedSet();
    this.leave();
    this.sidebar.select(named);
    document.title = 'Sandbox · Prompt Studio';
    fill(this.#stage, h('p', { class: 'empty loading' }, 'Loading…'));
    this.#requests.run(() => this.#load(named), {
      done: (loaded) => (loaded ? this.#show(loaded) : fill(this.#stage, this.#welcome())),
      failed: ({ reason }) => {
        const retry = button('Try again', () => this.route());
        const failure = notice('error', 'Not loaded.', reason, retry);
        fill(this.#stage, h('div', { class: 'screen' }, failure));
      },
    });
  }

  /** @param {Draft} prompt */
  async openPrompt(prompt) {
    await this.#list();
    const fieldsFor = async (/** @type {string} */ name) => (await this.#bench(name)).draft.fields;
    const { base: revision, origin, dirty, text } = prompt;
    const created = await createFromPrompt(this.#listing, prompt, fieldsFor, () => this.#model());
    rememberLineage(prompt, created.name, { revision, origin, draft: dirty ? text : undefined });
    await this.#enter(created);
  }

  async #create() {
    await this.#enter(await createBlank(this.#listing, () => this.#model()));
  }

  /** @param {Created | null} created */
  async #enter(created) {
    if (!created) return;
    const { name, unsaved } = created;
    const former = this.#benches.get(name);
    if (former && !former.draft.stored) {
      // A deleted set had this name, and its panels still show its chat and its last run.
      const { draft, endpoint, test, chat } = former;
      [test, chat].forEach((one) => one.stop());
      [former.test, former.chat] = [new TestPanel(draft, endpoint), new ChatPanel(draft, endpoint)];
    }
    if (Object.keys(unsaved).length > 0) (await this.#bench(name)).draft.edit(unsaved);
    this.#takeFocus = true;
    if (routedSet() === name) this.route();
    else location.hash = linkToSet(name);
  }

  /** The model for a new set: that of the set changed last, or else the endpoint's first. */
  async #model() {
    const used = this.#listing.promptsets.find(({ model }) => model)?.model;
    return used ?? (await this.#connect()).firstModel();
  }

  async #connect() {
    const setup = this.#endpoint?.setup ?? (await api.setup());
    return (this.#endpoint ??= new Endpoint(setup));
  }

  async #list() {
    const turn = ++this.#lists;
    const listing = await api.list();
    if (turn === this.#lists) this.sidebar.show((this.#listing = listing));
    return listing;
  }

  /** @param {string | null} named */
  async #load(named) {
    // Unsaved edits must stay within reach while the server is down.
    const spared = (/** @type {unknown} */ error) =>
      this.#benches.get(named ?? '')?.draft.dirty ? this.#listing : Promise.reject(error);
    const [listing] = await Promise.all([this.#list().catch(spared), this.#connect()]);
    const name =
      listing.promptsets.find((set) => !named || sameName(set.name, named))?.name ?? named;
    if (name === null) return null;
    const bench = await this.#bench(name);
    const shape = shapeOf(bench.draft);
    const type = bench.draft.fields.catalog_prompt;
    return { bench, shape, prompt: type === null ? null : await this.#prompt(type) };
  }

  /** @param {string} name */
  async #bench(name) {
    const known = this.#benches.get(name);
    if (known) {
      await known.draft.refresh().catch((error) => known.draft.dirty || Promise.reject(error));
      return known;
    }
    const [draft, endpoint] = await Promise.all([SetDraft.load(this.#user, name), this.#connect()]);
    const raced = this.#benches.get(name);
    if (raced) return raced;
    const [test, chat] = [new TestPanel(draft, endpoint), new ChatPanel(draft, endpoint)];
    const bench = { draft, endpoint, test, chat };
    this.#benches.set(name, bench);
    draft.addEventListener('change', () => this.#follow(draft));
    // If this fails, the list stays as it is until the next set is opened.
    draft.addEventListener('written', () => this.#list().catch(() => {}));
    return bench;
  }

  /** @param {string} type */
  async #prompt(type) {
    try {
      this.#prompts.set(type, await this.#loadPrompt(type));
    } catch (error) {
      if (ApiError.from(error).code === 'unknown_type') return null;
      if (!this.#prompts.has(type)) throw error;
    }
    return this.#prompts.get(type) ?? null;
  }

  /** @param {SetDraft} draft */
  #follow(draft) {
    this.sidebar.mark(draft.name);
    if (this.#current?.draft !== draft || this.#current.shape === shapeOf(draft)) return;
    this.#takeFocus = true;
    this.route();
  }

  /** @param {{bench: Bench, shape: string, prompt: Draft | null}} loaded */
  #show({ bench, shape, prompt }) {
    const { draft } = bench;
    const duplicate = async () => this.#enter(await createCopy(this.#listing, draft, prompt));
    const screen = shape.startsWith('set')
      ? new SetScreen(bench, prompt, duplicate)
      : new AbsentScreen(draft, this.#listing.deleted.includes(draft.name));
    this.#current = { screen, draft, shape };
    history.replaceState(null, '', linkToSet(draft.name));
    document.title = `${draft.name} · Sandbox · Prompt Studio`;
    this.sidebar.select(draft.name);
    fill(this.#stage, screen.element);
    if (this.#takeFocus) {
      const heading = screen.element.querySelector('h1');
      heading?.setAttribute('tabindex', '-1');
      (screen.element.querySelector('textarea') ?? heading)?.focus({ preventScroll: true });
    }
    this.#takeFocus = false;
    this.#follow(draft);
  }

  #welcome() {
    const { can_edit } = this.#user;
    const start = can_edit
      ? 'Create one, or choose “Open in sandbox” on a prompt of the catalog.'
      : 'You have none, and your privileges do not let you create one.';
    return h(
      'div',
      { class: 'welcome' },
      h('h1', {}, 'Try prompts against a model'),
      h('p', {}, `A set holds a system prompt, a user wrapper, a test script and tools. ${start}`),
      can_edit && button('Create a set', () => this.#create(), { class: 'button primary' }),
      can_edit && !this.#endpoint?.setup.connected && howToConnect(),
    );
  }
}
