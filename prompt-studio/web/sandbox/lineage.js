// What a set's template descends from in the catalog, as this browser remembers it.

/** @import { Draft } from '../draft.js' */
import { slot } from '../storage.js';

/**
 * @typedef {object} Lineage
 * @property {number} revision The override that the set was taken from, or was last promoted to.
 * @property {string} origin The default that it was edited from.
 * @property {string} [draft] The catalog's unsaved text, if the set began as that.
 */

/** @type {(prompt: Draft, set: string) => import('../storage.js').Slot} */
const slotOf = ({ user, detail }, set) =>
  slot('localStorage', 'lineage', user.id, set, detail.type);

/** @type {(prompt: Draft, set: string, lineage: Lineage) => void} */
export function rememberLineage(prompt, set, lineage) {
  slotOf(prompt, set).write(JSON.stringify(lineage));
}

/** @type {(prompt: Draft, set: string) => Lineage | null} */
export function lineageOf(prompt, set) {
  try {
    const lineage = JSON.parse(slotOf(prompt, set).read() ?? '{}');
    return Number.isInteger(lineage.revision) && typeof lineage.origin === 'string'
      ? lineage
      : null;
  } catch {
    return null;
  }
}
