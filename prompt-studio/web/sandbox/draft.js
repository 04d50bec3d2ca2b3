/** @import { Slot } from '../storage.js' */
/** @import { User } from '../types.js' */
/** @import { Fields, Prompts, Stored } from './types.js' */
import { ApiError } from '../api.js';
import { DraftSlot } from '../draft-slot.js';
import { Writer } from '../writer.js';
import * as api from './api.js';
import { isObject, parseExactly } from './json.js';
import { bodyOf, differing, fieldsOf, holds } from './set.js';

/** @typedef {{before: Partial<Prompts>, after: Partial<Prompts>}} ModelEdit */
/** @typedef {{stored: Stored | null, damage: string | null}} Found */

/**
 * One set as the server has it, and the user's edits of it, which are kept in localStorage while
 * the two differ. Fires `change`, and `written` after each attempt to change the server's version.
 */
export class SetDraft extends EventTarget {
  #writes = 0;
  #reads = 0;
  #writer = new Writer(
    () => find(this.name),
    (found, isOwn) => {
      this.#adopt(found, this.dirty ? null : this.fields);
      if (isOwn) this.base = this.etag;
    },
  );
  /** @type {Stored | null} Null if the set does not exist, or its file is damaged. */
  stored = null;
  /** @type {string | null} What is wrong with the file. */
  damage = null;
  saved = fieldsOf({});
  fields = this.saved;
  /** @type {string | null} The tag of the version that the edits started from. */
  base = null;
  /**
   * The creator's edits since the last save or discard. Each `before` may be the only copy of what
   * was typed, so they are stored even while the editors match the saved set.
   * @type {ModelEdit[]}
   */
  modelEdits = [];
  /** Whether a change is on its way to the server. */
  busy = false;
  /** Whether the browser refused to store the edits. */
  atRisk = false;

  /**
   * @param {User} user
   * @param {string} name
   * @param {Found} found
   */
  constructor(user, name, found) {
    super();
    this.user = user;
    this.name = name;
    this.slot = new DraftSlot('set', user.id, name);
    this.#adopt(found, this.fields);
    if (!this.readOnly) Object.assign(this, parseSetDraft(this.slot.take()));
    this.#changed();
  }

  /** @type {(user: User, name: string) => Promise<SetDraft>} */
  static load = async (user, name) => new SetDraft(user, name, await find(name));

  get etag() {
    return this.stored?.etag ?? null;
  }

  get readOnly() {
    return !this.user.can_edit;
  }

  get dirty() {
    return differing(this.fields, this.saved).length > 0;
  }

  get hasUnsavedText() {
    return this.dirty || this.modelEdits.length > 0;
  }

  get inConflict() {
    return this.dirty && this.base !== this.etag;
  }

  /** The set as the editors have it. */
  get body() {
    return bodyOf(this.name, this.fields);
  }

  /** @param {Partial<Fields>} changes */
  edit(changes) {
    this.fields = fieldsOf({ ...this.fields, ...changes });
    this.#changed();
  }

  discard() {
    this.modelEdits = [];
    this.edit(this.saved);
  }

  /** @param {Slot} other Another tab's draft, which replaces the edits. */
  takeOver(other) {
    Object.assign(this, { fields: this.saved }, parseSetDraft(this.slot.takeOver(other)));
    this.#changed();
  }

  /** Reads the server's version again. Unsaved edits stay. */
  async refresh() {
    const [read, writes] = [++this.#reads, this.#writes];
    const found = await find(this.name);
    if (read !== this.#reads || writes !== this.#writes || this.busy) return;
    this.#writer.observe(found);
    this.#changed();
  }

  save() {
    return this.#put(() => this.base);
  }

  /** Saves over whatever was last found on the server. A damaged file has no tag. */
  overwrite() {
    return this.#put(() => (this.damage ? '*' : this.etag));
  }

  remove() {
    return this.#write(
      () => api.remove(this.name, this.etag).then(() => null),
      ({ stored, damage }) => !stored && !damage,
    );
  }

  /** @param {string} id */
  restore(id) {
    /** @type {Fields | undefined} */
    let restored;
    const send = async () => {
      restored = fieldsOf(await api.version(this.name, id));
      return api.restore(this.name, id, this.etag);
    };
    return this.#write(send, ({ stored }) => restored !== undefined && holds(stored, restored));
  }

  /** @param {() => string | null} replaced Gives the tag of the version to replace. */
  #put(replaced) {
    const { fields, body } = this;
    return this.#write(
      () => api.put(this.name, body, replaced()),
      ({ stored }) => holds(stored, fields),
    );
  }

  /**
   * @param {() => Promise<Stored | null>} send
   * @param {(found: Found) => boolean} isResult
   */
  async #write(send, isResult) {
    const { fields, modelEdits } = this;
    this.busy = true;
    this.#changed();
    try {
      const request = async () => ({ stored: await send(), damage: null });
      this.#adopt(await this.#writer.write(request, isResult), fields);
      this.base = this.etag;
      this.modelEdits = this.modelEdits.filter((edit) => !modelEdits.includes(edit));
    } finally {
      this.#writes++;
      this.busy = false;
      this.#changed();
      this.dispatchEvent(new Event('written'));
    }
  }

  /**
   * @param {Found} found
   * @param {Fields | null} replaced The edits that this version replaces. Later ones are newer than it.
   */
  #adopt({ stored, damage }, replaced) {
    this.damage = damage;
    if (stored?.etag !== this.stored?.etag) {
      this.stored = stored;
      this.saved = fieldsOf(stored?.set ?? {});
    }
    if (this.fields === replaced) this.fields = this.saved;
  }

  #changed() {
    if (!this.dirty) this.base = this.etag;
    // Undo, and typing too, can bring back what an edit replaced.
    this.modelEdits = this.modelEdits.filter(({ before }) => differing(before, this.fields).length);
    const { fields, base, modelEdits } = this;
    const draft = this.dirty ? { fields, base, modelEdits } : { modelEdits };
    this.atRisk = !this.slot.keep(this.hasUnsavedText ? JSON.stringify(draft) : null);
    this.dispatchEvent(new Event('change'));
  }
}

/** @type {(name: string) => Promise<Found>} */
async function find(name) {
  try {
    return { stored: await api.get(name), damage: null };
  } catch (thrown) {
    const error = ApiError.from(thrown);
    if (error.code === 'not_found') return { stored: null, damage: null };
    if (error.code === 'damaged') return { stored: null, damage: error.message };
    throw error;
  }
}

/**
 * @param {string | null} json
 * @returns {Partial<Pick<SetDraft, 'fields' | 'base' | 'modelEdits'>>}
 */
export function parseSetDraft(json) {
  try {
    // Earlier releases kept one `modelEdit`.
    const { fields, base, modelEdit, modelEdits = [modelEdit] } = parseExactly(json ?? '{}');
    const whole = [...modelEdits].filter((edit) => isObject(edit?.before) && isObject(edit?.after));
    const isEdited = isObject(fields) && (base === null || typeof base === 'string');
    return { modelEdits: whole, ...(isEdited && { fields: fieldsOf(fields), base }) };
  } catch {
    return {};
  }
}
