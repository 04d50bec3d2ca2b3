// A prompt set as a value.

/** @import { Fields, Prompts, PromptSet, Stored } from './types.js' */
import { withLineFeeds } from '../text.js';
import { canonical, isObject } from './json.js';

export const PROMPT_KEYS = /** @type {const} */ (['system_prompt', 'user_prompt']);
const LONGEST_NAME = 100;

/** @type {Record<keyof Fields, string>} */
export const LABELS = {
  system_prompt: 'System prompt',
  user_prompt: 'User wrapper',
  test_script: 'Test script',
  test_data: 'Test data',
  model: 'Model',
  catalog_prompt: 'Catalog prompt',
  tools: 'Tools',
};

/** The two sides of a comparison. */
export const VARIANTS = { set: 'This set', default: 'The default' };

/** @param {unknown} value */
const text = (value) => (typeof value === 'string' ? withLineFeeds(value) : '');

/** @type {(set: PromptSet) => Fields} */
export const fieldsOf = (set) => ({
  system_prompt: text(set.system_prompt),
  user_prompt: text(set.user_prompt),
  model: text(set.model),
  test_script: text(set.test_script),
  test_data: text(set.test_data),
  catalog_prompt: text(set.catalog_prompt) || null,
  tools: isObject(set.tools) ? set.tools : {},
});

/**
 * What to send. The server keeps the keys that this leaves out, and removes those that are null.
 * @param {string} name
 * @param {Fields} fields
 */
export const bodyOf = (name, fields) => ({
  name,
  ...fields,
  test_script: fields.test_script || null,
  test_data: fields.test_data || null,
});

/**
 * @template {Partial<Fields>} Some
 * @param {Some} some
 * @param {Some} other
 * @returns {(keyof Some)[]} The keys of `some` at which the two differ.
 */
export const differing = (some, other) =>
  /** @type {(keyof Some)[]} */ (Object.keys(some)).filter(
    (key) =>
      some[key] !== other[key] &&
      (key !== 'tools' || canonical(some[key]) !== canonical(other[key])),
  );

/** @type {(stored: Stored | null, fields: Fields) => boolean} */
export const holds = (stored, fields) =>
  stored !== null && differing(fields, fieldsOf(stored.set)).length === 0;

/**
 * The prompts that a model's answer changes.
 * @param {Prompts} sent What the model saw.
 * @param {Prompts} answer
 * @returns {Partial<Prompts>}
 */
export const changesIn = (sent, answer) =>
  Object.fromEntries(
    PROMPT_KEYS.map((key) => /** @type {const} */ ([key, text(answer[key])])).filter(
      ([key, proposed]) => proposed !== sent[key],
    ),
  );

/** @param {string} name */
export const isName = (name) => /^[\w-]+$/.test(name) && name.length <= LONGEST_NAME;

export const NAME_RULE = `A name has up to ${LONGEST_NAME} letters from A to Z, digits, hyphens and underscores.`;

/** @type {(one: string, other: string) => boolean} Letter case does not tell two sets apart. */
export const sameName = (one, other) => one.toLowerCase() === other.toLowerCase();

/** @param {string} file */
export const stemOf = (file) => file.replace(/\.json$/i, '');

/**
 * A name like the wanted one that a new set can have.
 * @param {string} wanted
 * @param {string[]} taken
 */
export function freeName(wanted, taken) {
  const stem = wanted.replace(/[^\w-]+/g, '-').slice(0, LONGEST_NAME - 6);
  let name = stem;
  for (let count = 2; taken.some((used) => sameName(used, name)); count++)
    name = `${stem}-${count}`;
  return name;
}
