/** @import { Child } from './dom.js' */
/** @import { Draft } from './draft.js' */
import { diffView } from './diff-view.js';
import { button, fill, h, prose } from './dom.js';

/** @typedef {Record<'keepMine' | 'takeTheirs' | 'merge', () => unknown>} Remedies */

/** @type {Record<string, string | undefined>} */
const OPERATOR_LAYERS = {
  embedded: 'an override built into the application',
  folder: "an override from the operator's folder",
  environment: "an override from the server's environment",
};

/**
 * @param {'info' | 'success' | 'warning' | 'error'} tone
 * @param {string} title
 * @param {string} text
 * @param {Child[]} rest
 */
export const notice = (tone, title, text, ...rest) =>
  h(
    'div',
    {
      class: `notice ${tone}`,
      role: { error: 'alert', success: 'status', info: 'note', warning: 'note' }[tone],
    },
    h('p', {}, h('strong', {}, title), ' ', prose(text)),
    rest,
  );

/**
 * What the user should know about a prompt's state, with the ways out of it.
 * @param {Draft} draft
 * @param {Remedies} remedies
 */
export function notices(draft, remedies) {
  const { status, layer, merge, diagnostics } = draft.detail;
  const operator = OPERATOR_LAYERS[layer];
  const mergeButton =
    merge &&
    !draft.readOnly &&
    !draft.inConflict &&
    button('Merge the new default', remedies.merge);
  const overlap = merge?.has_conflicts
    ? ' Some changes overlap yours, and a merge will mark them.'
    : '';
  const leftOver = draft.revision ? ' Your earlier version is shown, but is not in use.' : '';
  const fallback = operator ?? 'the default';
  const reason = diagnostics[0]?.message ?? 'it no longer fits this prompt';
  return [
    status === 'locked' &&
      notice(
        'info',
        'Locked.',
        `The application does not let users change this prompt.${leftOver}`,
      ),
    status !== 'locked' &&
      draft.readOnly &&
      notice(
        'info',
        'View only.',
        'To preview or change prompts you need the privilege `settings.prompts.edit`.',
      ),
    status === 'outdated' &&
      notice(
        'warning',
        'The default has changed.',
        `Your version is still in use.${overlap}`,
        mergeButton,
      ),
    status === 'broken' &&
      notice(
        'error',
        'Your saved version is not in use.',
        `Runs use ${fallback} instead: ${reason}.`,
        mergeButton,
      ),
    status !== 'broken' &&
      operator &&
      notice('info', 'Set by the operator.', `Runs use ${operator}.`),
    draft.inConflict && conflict(draft, remedies),
    draft.atRisk && unstored(),
  ];
}

export const unstored = () =>
  notice('warning', 'This browser cannot store your draft.', 'Save it before you leave the page.');

/** @param {() => Child | Child[]} compare Called each time that it is opened. */
export function comparison(compare) {
  const diff = h('div', { class: 'comparison', tabindex: 0 });
  const details = h('details', {}, h('summary', {}, 'Compare the two'), diff);
  details.addEventListener('toggle', () => fill(diff, compare()));
  return details;
}

/**
 * @param {Draft} draft
 * @param {Remedies} remedies
 */
function conflict(draft, { keepMine, takeTheirs }) {
  const details = comparison(() =>
    diffView({ label: 'Theirs', text: draft.saved }, { label: 'Mine', text: draft.text }),
  );
  const change = draft.revision ? `Revision ${draft.revision} was saved` : 'It was reset';
  return notice(
    'error',
    'This prompt was changed elsewhere.',
    `${change} after you began. Your text is still in the editor, unsaved.`,
    h(
      'div',
      { class: 'actions' },
      button('Take theirs', takeTheirs),
      button('Keep mine', keepMine),
    ),
    details,
  );
}
