/** @import { Slot } from './storage.js' */
/** @import { Detail, Target, User } from './types.js' */
import * as api from './api.js';
import { DraftSlot } from './draft-slot.js';
import { withLineFeeds } from './text.js';
import { Writer } from './writer.js';

/** @type {(text: string, base: number) => (found: Detail) => boolean} */
export const isSaveOf = (text, base) => (found) =>
  (found.revision ?? base) !== base && withLineFeeds(found.prompt) === text;

/**
 * One prompt as the server has it, and the user's text for it, which is kept in localStorage while
 * the two differ. Fires `change`.
 */
export class Draft extends EventTarget {
  #writes = 0;
  #reads = 0;
  #writer = new Writer(
    () => api.get(this.detail.type, this.target),
    (detail, isOwn) => {
      this.#adopt(detail, !this.dirty);
      if (isOwn) this.#rebase();
    },
  );
  /** Publishing saves no text, so unsaved text keeps its base whatever the answer. */
  #publisher = new Writer(
    () => api.get(this.detail.type, this.target),
    (detail) => this.#adopt(detail, !this.dirty),
  );
  /** Whether the text began as a merge with conflicts. */
  hadConflicts = false;
  /** Whether a change is on its way to the server. */
  busy = false;
  /** Whether the browser refused to store the text. */
  atRisk = false;

  /**
   * @param {User} user
   * @param {Target} target
   * @param {Detail} detail
   */
  constructor(user, target, detail) {
    super();
    this.user = user;
    this.target = target;
    this.detail = detail;
    this.saved = withLineFeeds(detail.prompt);
    this.text = this.saved;
    /** The revision that the text started from. */
    this.base = this.revision;
    /** The default, or published text, that the text was edited from. */
    this.origin = this.savedOrigin;
    this.slot = new DraftSlot(target.drafts, user.id, detail.type);
    if (this.readOnly) this.slot.setAside();
    else Object.assign(this, parseDraft(this.slot.take()));
    this.#changed();
  }

  get revision() {
    return this.detail.revision ?? 0;
  }

  /** The default that the saved version was edited from. */
  get savedOrigin() {
    return this.detail.merge?.edited_from ?? this.detail.base;
  }

  get readOnly() {
    return !this.user.can_edit || this.detail.status === 'locked';
  }

  get dirty() {
    return this.text !== this.saved;
  }

  get inConflict() {
    return this.dirty && this.base !== this.revision;
  }

  /** Whether there is a new default that the text has neither merged nor declined. */
  get behind() {
    return this.origin !== this.detail.base;
  }

  /** @param {string} text */
  edit(text) {
    this.text = withLineFeeds(text);
    this.#changed();
  }

  /** @param {Slot} other Another tab's draft, which replaces the text. */
  takeOver(other) {
    Object.assign(this, parseDraft(this.slot.takeOver(other)));
    this.#changed();
  }

  /** Reads the server's version again. Unsaved text stays. */
  async refresh() {
    const [read, writes] = [++this.#reads, this.#writes];
    const detail = await api.get(this.detail.type, this.target);
    if (read !== this.#reads || writes !== this.#writes || this.busy) return;
    this.#writer.observe(detail);
    this.#changed();
  }

  /** Merges the new default into the text, unsaved. */
  async merge() {
    const { text, origin, detail } = this;
    const merged = await api.merge(withLineFeeds(origin), text, withLineFeeds(detail.base));
    if (this.text !== text || this.busy) {
      const message = 'The text was edited or saved meanwhile. Merge it again.';
      throw new api.ApiError({ code: 'bad_request', message });
    }
    this.origin = detail.base;
    this.hadConflicts ||= merged.has_conflicts;
    this.edit(merged.prompt);
  }

  /** @param {string} [origin] The default that the text is to count as edited from. */
  save(origin = this.origin) {
    const { text, hadConflicts } = this;
    const body = { prompt: text, edited_from: origin, had_conflicts: hadConflicts };
    return this.#write(
      () => api.save(this.detail.type, body, this.base, this.target),
      isSaveOf(text, this.base),
    );
  }

  /** Saves over the revision that was last found on the server. */
  overwrite() {
    this.base = this.revision;
    return this.save();
  }

  reset() {
    return this.#write(
      () => api.reset(this.detail.type, this.revision, this.target),
      (found) => found.revision === null,
    );
  }

  /** @type {(revision: number, text: string) => Promise<void>} */
  rollBack(revision, text) {
    return this.#write(
      () => api.rollback(this.detail.type, revision, this.revision, this.target),
      isSaveOf(withLineFeeds(text), this.revision),
    );
  }

  /** @param {number} revision The percentage of users that it is published to. */
  percentOf(revision, { published = [] } = this.detail) {
    return published.find((one) => one.revision === revision)?.percent ?? 0;
  }

  /**
   * Fails if someone else has changed the revision's share. Unsaved text stays.
   * @type {(revision: number, percent: number) => Promise<void>}
   */
  publish(revision, percent) {
    const rollout = { revision, percent, from_percent: this.percentOf(revision) };
    return this.#write(
      () => api.publish(this.detail.type, rollout, this.target),
      (found) => this.percentOf(revision, found) === percent,
      { savesText: false },
    );
  }

  /**
   * @param {() => Promise<Detail>} send
   * @param {(found: Detail) => boolean} isResult
   */
  async #write(send, isResult, { savesText = true } = {}) {
    const before = this.text;
    this.busy = true;
    this.#changed();
    try {
      const detail = await (savesText ? this.#writer : this.#publisher).write(send, isResult);
      // What is typed while the request is under way is newer than its answer.
      this.#adopt(detail, savesText ? this.text === before : !this.dirty);
      if (savesText) this.#rebase();
    } finally {
      this.#writes++;
      this.busy = false;
      this.#changed();
    }
  }

  /**
   * @param {Detail} detail
   * @param {boolean} replaceText
   */
  #adopt(detail, replaceText) {
    // Panels are rebuilt when this is another object.
    if (JSON.stringify(detail) !== JSON.stringify(this.detail)) this.detail = detail;
    this.saved = withLineFeeds(detail.prompt);
    if (this.readOnly) this.slot.setAside();
    if (replaceText || this.readOnly) this.text = this.saved;
  }

  #rebase() {
    this.base = this.revision;
    this.origin = this.savedOrigin;
  }

  #changed() {
    if (!this.dirty) {
      this.#rebase();
      this.hadConflicts = false;
    }
    const { text, base, origin, hadConflicts } = this;
    const json = this.dirty ? JSON.stringify({ text, base, origin, hadConflicts }) : null;
    this.atRisk = !this.slot.keep(json);
    this.dispatchEvent(new Event('change'));
  }
}

/**
 * @param {string | null} json
 * @returns {Partial<Pick<Draft, 'text' | 'base' | 'origin' | 'hadConflicts'>>}
 */
export function parseDraft(json) {
  try {
    const { text, base, origin, hadConflicts } = JSON.parse(json ?? '{}');
    if (typeof text !== 'string' || !Number.isInteger(base)) return {};
    const draft = { text, base, hadConflicts: hadConflicts === true };
    // Earlier releases stored no origin.
    return typeof origin === 'string' ? { ...draft, origin } : draft;
  } catch {
    return {};
  }
}
