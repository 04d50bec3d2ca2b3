/** @import { User } from '../types.js' */
/** @import { Fields, Prompts, Stored } from './types.js' */
import { ApiError } from '../api.js';
import { DraftSlot } from '../storage.js';
import * as api from './api.js';
import { isObject, parseExactly } from './json.js';
import { bodyOf, differing, fieldsOf } from './set.js';

/** @typedef {{before: Partial<Prompts>, after: Partial<Prompts>}} ModelEdit */
/** @typedef {{stored: Stored | null, damage: string | null}} Found */

/**
 * One set as the server has it, and the user's edits of it, which are kept in localStorage while
 * the two differ. Fires `change`, and `written` after each attempt to change the server's version.
 */
export class SetDraft extends EventTarget {
  #slot;
  #writes = 0;
  #reads = 0;
  /** @type {Stored | null} Null if the set does not exist, or its file is damaged. */
  stored = null;
  /** @type {string | null} What is wrong with the file. */
  damage = null;
  saved = fieldsOf({});
  fields = this.saved;
  /** @type {string | null} The tag of the version that the edits started from. */
  base = null;
  /** @type {ModelEdit | null} The last one. Its `before` may be the only copy of what was typed. */
  modelEdit = null;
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
    this.#slot = new DraftSlot('set', user.id, name);
    this.#adopt(found, this.fields);
    if (!this.readOnly) Object.assign(this, parse(this.#slot.take()));
    this.#changed();
  }

  /** @type {(user: User, name: string) => Promise<SetDraft>} */
  static load = async (user, name) => new SetDraft(user, name, await find(name));

  /** @type {(user: User, name: string) => boolean} */
  static isStored = (user, name) =>
    user.can_edit && new DraftSlot('set', user.id, name).take() !== null;

  get etag() {
    return this.stored?.etag ?? null;
  }

  get readOnly() {
    return !this.user.can_edit;
  }

  get dirty() {
    return differing(this.fields, this.saved).length > 0;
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

  /** Reads the server's version again. Unsaved edits stay. */
  async refresh() {
    const [read, writes] = [++this.#reads, this.#writes];
    const found = await find(this.name);
    if (read !== this.#reads || writes !== this.#writes || this.busy) return;
    this.#adopt(found, this.dirty ? null : this.fields);
    this.#changed();
  }

  save() {
    return this.#write(() => api.put(this.name, this.body, this.base));
  }

  /** Saves over whatever was last found on the server. A damaged file has no tag. */
  overwrite() {
    return this.#write(() => api.put(this.name, this.body, this.damage ? '*' : this.etag));
  }

  remove() {
    return this.#write(() => api.remove(this.name, this.etag).then(() => null));
  }

  /** @param {string} id */
  restore(id) {
    return this.#write(() => api.restore(this.name, id, this.etag));
  }

  /** Stores unsaved edits. Tabs share the slot, so this is called again as the page closes. */
  persist() {
    if (this.readOnly) return;
    const { fields, base, modelEdit } = this;
    this.atRisk = !this.#slot.keep(this.dirty ? JSON.stringify({ fields, base, modelEdit }) : null);
  }

  /** @param {() => Promise<Stored | null>} request */
  async #write(request) {
    const before = this.fields;
    this.busy = true;
    this.#changed();
    try {
      this.#adopt({ stored: await request(), damage: null }, before);
      this.base = this.etag;
    } catch (error) {
      if (['conflict', 'not_found'].includes(ApiError.from(error).code)) {
        this.#adopt(await find(this.name), this.dirty ? null : this.fields);
      }
      throw error;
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
    if (!this.dirty) [this.base, this.modelEdit] = [this.etag, null];
    this.persist();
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

/** @param {string | null} json */
function parse(json) {
  try {
    const { fields, base, modelEdit } = parseExactly(json ?? '{}');
    if (!isObject(fields) || (base !== null && typeof base !== 'string')) return {};
    const whole = isObject(modelEdit?.before) && isObject(modelEdit?.after);
    return { fields: fieldsOf(fields), base, modelEdit: whole ? modelEdit : null };
  } catch {
    return {};
  }
}
