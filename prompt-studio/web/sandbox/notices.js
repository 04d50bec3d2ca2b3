/** @import { Draft } from '../draft.js' */
/** @import { SetDraft } from './draft.js' */
import { button, h } from '../dom.js';
import { comparison, notice, unstored } from '../notices.js';
import { setDiff } from './set-diff.js';

/** @typedef {Record<'keepMine' | 'takeTheirs', () => unknown>} Remedies */

/**
 * What the user should know about a set's state, with the ways out of it.
 * @param {SetDraft} draft
 * @param {Draft | null} prompt
 * @param {Remedies} remedies
 */
export function notices(draft, prompt, remedies) {
  const { catalog_prompt } = draft.fields;
  return [
    draft.readOnly &&
      notice(
        'info',
        'View only.',
        'To change or run sets you need the privilege `settings.prompts.edit`.',
      ),
    !draft.readOnly &&
      prompt?.readOnly &&
      notice(
        'info',
        'Locked.',
        `You can try changes to \`${catalog_prompt}\` here, but not promote them.`,
      ),
    catalog_prompt !== null &&
      !prompt &&
      notice(
        'warning',
        'Its prompt is gone.',
        `The catalog has no \`${catalog_prompt}\` now, so this template cannot be checked, run or saved.`,
        !draft.readOnly &&
          button('Make it a plain set', () => draft.edit({ catalog_prompt: null })),
      ),
    draft.inConflict && conflict(draft, remedies),
    draft.atRisk && unstored(),
  ];
}

/**
 * @param {SetDraft} draft
 * @param {Remedies} remedies
 */
function conflict(draft, { keepMine, takeTheirs }) {
  const kept = 'Your edits are still in the editors, unsaved.';
  const mine = button('Keep mine', keepMine);
  if (draft.damage)
    return notice('error', "This set's file is damaged.", `${kept} ${draft.damage}`, mine);
  if (!draft.stored) return notice('error', 'This set was deleted elsewhere.', kept, mine);
  return notice(
    'error',
    'This set was changed elsewhere.',
    kept,
    h('div', { class: 'actions' }, button('Take theirs', takeTheirs), mine),
    comparison(() =>
      setDiff({ label: 'Theirs', fields: draft.saved }, { label: 'Mine', fields: draft.fields }),
    ),
  );
}
