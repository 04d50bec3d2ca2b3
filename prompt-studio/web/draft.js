/** @import { Detail, User } from './types.js' */
import * as api from './api.js';
import { DraftSlot, slot } from './storage.js';
import { withLineFeeds } from './text.js';

/**
 * One prompt as the server has it, and the user's text for it, which is kept in localStorage while
 * the two differ. Fires `change`.
 */
export class Draft extends EventTarget {
  #slot;
  #writes = 0;
  #reads = 0;
  /** Whether a change is on its way to the server. */
  busy = false;
  /** Whether the browser refused to store the text. */
  atRisk = false;

  /**
   * @param {User} user
   * @param {Detail} detail
   */
  constructor(user, detail) {
    super();
    this.user = user;
    this.detail = detail;
    this.saved = withLineFeeds(detail.prompt);
    this.text = this.saved;
    /** The revision that the text started from. */
    this.base = this.revision;
    this.#slot = new DraftSlot('draft', user.id, detail.type);
    if (this.readOnly) return;
    Object.assign(this, parse(this.#slot.take()));
    this.#changed();
  }

  /** @type {(user: User, type: string) => boolean} */
  static isStored = (user, type) => slot('localStorage', 'draft', user.id, type).read() !== null;

  get revision() {
    return this.detail.revision ?? 0;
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

  /** @param {string} text */
  edit(text) {
    this.text = withLineFeeds(text);
    this.#changed();
  }

  /** Reads the server's version again. Unsaved text stays. */
  async refresh() {
    const [read, writes] = [++this.#reads, this.#writes];
    const detail = await api.get(this.detail.type);
    if (read !== this.#reads || writes !== this.#writes || this.busy) return;
    this.#adopt(detail, !this.dirty);
    this.#changed();
  }

  /** @param {number} [base] The revision to replace. */
  save(base = this.base) {
    return this.#write(() => api.save(this.detail.type, this.text, base));
  }

  reset() {
    return this.#write(() => api.reset(this.detail.type, this.revision));
  }

  /** @param {number} revision */
  rollBack(revision) {
    return this.#write(() => api.rollback(this.detail.type, revision, this.revision));
  }

  /** Stores unsaved text. Tabs share the slot, so this is called again as the page closes. */
  persist() {
    const json = this.dirty ? JSON.stringify({ text: this.text, base: this.base }) : null;
    this.atRisk = !this.#slot.keep(json);
  }

  /** @param {() => Promise<Detail>} request */
  async #write(request) {
    const before = this.text;
    this.busy = true;
    this.#changed();
    try {
      // What is typed while the request is under way is newer than its answer.
      this.#adopt(await request(), this.text === before);
      this.base = this.revision;
    } catch (error) {
      if (api.ApiError.from(error).code === 'conflict') {
        this.#adopt(await api.get(this.detail.type), !this.dirty);
      }
      throw error;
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
    this.detail = detail;
    this.saved = withLineFeeds(detail.prompt);
    if (replaceText) this.text = this.saved;
  }

  #changed() {
    if (!this.dirty) this.base = this.revision;
    this.persist();
    this.dispatchEvent(new Event('change'));
  }
}

/** @param {string | null} json */
function parse(json) {
  try {
    const { text, base } = JSON.parse(json ?? '{}');
    return typeof text === 'string' && Number.isInteger(base) ? { text, base } : {};
  } catch {
    return {};
  }
}
