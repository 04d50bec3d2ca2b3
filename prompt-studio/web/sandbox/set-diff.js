/** @import { Fields } from './types.js' */
import { diffView } from '../diff-view.js';
import { empty, h } from '../dom.js';
import { canonical } from './json.js';
import { differing, LABELS } from './set.js';

/** @typedef {{label: string, fields: Partial<Fields>}} Side */

/** @param {unknown} value */
const asText = (value) => (typeof value === 'string' ? value : value ? canonical(value) : '');

/**
 * A diff for each part of a set that differs.
 * @param {Side} before
 * @param {Side} after Only the parts that it has are compared.
 */
export function setDiff(before, after) {
  const parts = differing(after.fields, before.fields).map((key) => {
    const [from, to] = [before, after].map(({ label, fields }) => ({
      label,
      text: asText(fields[key]),
    }));
    return h('section', {}, h('h3', {}, LABELS[key]), diffView(from, to));
  });
  return h('div', { class: 'set-diff' }, parts.length > 0 ? parts : empty('No differences.'));
}
