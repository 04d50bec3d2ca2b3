// The three ways to a new set. Each gives its name, and edits that go on top of it unsaved: the
// server stores no template that fails the check, but one may be carried over to be fixed.

/** @import { Draft } from '../draft.js' */
/** @import { SetDraft } from './draft.js' */
/** @import { Fields, Listing, PromptSet } from './types.js' */
import { ApiError } from '../api.js';
import { askName } from '../dialog.js';
import * as api from './api.js';
import { bodyOf, fieldsOf, freeName, holds, isName, NAME_RULE, stemOf } from './set.js';

/** @typedef {{name: string, unsaved: Partial<Fields>}} Created */

/** @param {Listing} listing */
const namesIn = ({ promptsets, damaged, deleted }) => [
  ...promptsets.map(({ name }) => name),
  ...damaged.map(({ file }) => stemOf(file)),
  ...deleted,
];

/**
 * @param {string} name
 * @param {PromptSet} set
 * @param {string} [passing] The template to store if the set's own is refused.
 * @returns {Promise<Created>}
 */
async function create(name, set, passing) {
  if (!isName(name)) throw new ApiError({ code: 'bad_request', message: NAME_RULE });
  const fields = fieldsOf(set);
  try {
    await api.put(name, { ...set, ...bodyOf(name, fields) }, null);
    return { name, unsaved: {} };
  } catch (thrown) {
    const { code, diagnostics } = ApiError.from(thrown);
    if (code === 'conflict') {
      // An earlier try may have made it, and lost its answer.
      if (holds(await api.get(name).catch(() => null), fields)) return { name, unsaved: {} };
      throw new ApiError({ code, message: 'A set has this name already; choose another.' });
    }
    if (diagnostics.length === 0 || passing === undefined) throw thrown;
    await create(name, { ...set, system_prompt: passing });
    return { name, unsaved: { system_prompt: fields.system_prompt } };
  }
}

/**
 * @param {{title: string, action: string, suggestion: string}} words
 * @param {(name: string) => Promise<Created>} make
 * @returns {Promise<Created | null>}
 */
async function named(words, make) {
  let created = null;
  await askName(
    { ...words, text: 'Use letters, digits, hyphens and underscores.' },
    async (name) => {
      created = await make(name);
    },
  );
  return created;
}

/**
 * @param {Listing} listing
 * @param {() => Promise<string>} model
 */
export const createBlank = (listing, model) =>
  named(
    { title: 'New set', action: 'Create', suggestion: freeName('untitled', namesIn(listing)) },
    async (name) => create(name, { user_prompt: '{{USER_MESSAGE}}', model: await model() }),
  );

/**
 * Copies what is in the editors, and the keys that the page does not know.
 * @param {Listing} listing
 * @param {SetDraft} draft
 * @param {Draft | null} prompt
 */
export function createCopy(listing, draft, prompt) {
  const suggestion = freeName(`${draft.name}-copy`, namesIn(listing));
  return named({ title: `Duplicate ${draft.name}`, action: 'Duplicate', suggestion }, (name) =>
    create(name, { ...draft.stored?.set, ...draft.fields }, prompt?.detail.default),
  );
}

/**
 * A set for the text in a catalog prompt's editor: one that holds that text already, or a new one.
 * @param {Listing} listing
 * @param {Draft} prompt
 * @param {(name: string) => Promise<Fields>} fieldsFor
 * @param {() => Promise<string>} model
 * @returns {Promise<Created>}
 */
export async function createFromPrompt(listing, { detail, text }, fieldsFor, model) {
  for (const { name, catalog_prompt } of listing.promptsets) {
    if (catalog_prompt !== detail.type) continue;
    if ((await fieldsFor(name)).system_prompt === text) return { name, unsaved: {} };
  }
  const set = { system_prompt: text, catalog_prompt: detail.type, model: await model() };
  return create(freeName(detail.type, namesIn(listing)), set, detail.default);
}
