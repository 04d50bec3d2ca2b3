// How a prompt stands, in words.

/** @import { Entry, Layer } from './types.js' */
import { h } from './dom.js';

/** @type {Record<Layer, string>} */
export const LAYERS = {
  default: 'the default',
  embedded: 'an override built into the application',
  custom: "an override from the application's own source",
  folder: "an override from the operator's folder",
  environment: "an override from the server's environment",
  everyone: 'the text published for everyone',
  team: 'the text published for the team',
  user: 'your version',
};

/** @param {Layer | undefined} layer */
export const isPublished = (layer) => layer === 'everyone' || layer === 'team';

/**
 * A word for the list. What users get counts for more there than the state of a draft.
 * @param {Entry} prompt
 * @returns {string}
 */
export function statusOf({ status, layer, published }) {
  if (status === 'default' && layer && isPublished(layer)) return layer;
  if (!published || status === 'locked' || status === 'default') return status;
  const trouble = published.find((one) => one.status !== 'custom')?.status ?? status;
  if (trouble !== 'custom') return trouble;
  if (published.length === 0) return 'draft';
  return published[0].percent < 100 ? `${published[0].percent}%` : 'live';
}

/** @param {Entry} prompt */
export function statusBadge(prompt) {
  const word = statusOf(prompt);
  return h('span', { class: `badge ${word.endsWith('%') ? 'rollout' : word}` }, word);
}
