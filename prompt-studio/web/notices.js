/** @import { Child } from './dom.js' */
/** @import { Draft } from './draft.js' */
import { ApiError } from './api.js';
import { diffView } from './diff-view.js';
import { button, fill, h, prose } from './dom.js';
import { isPublished, LAYERS } from './standing.js';
import { capitalized } from './text.js';

/** @typedef {Record<'keepMine' | 'takeTheirs' | 'merge' | 'decline', () => unknown>} Remedies */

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
 * Why a change failed. One that got no answer may have been made all the same.
 * @param {string} title Without its full stop.
 * @param {unknown} thrown
 */
export function failure(title, thrown) {
  const { code, reason } = ApiError.from(thrown);
  const doubt = code === 'unavailable' ? ', as far as this page can tell' : '';
  return notice('error', `${title}${doubt}.`, reason);
}

/**
 * What the user should know about a prompt's state, with the ways out of it.
 * @param {Draft} draft
 * @param {Remedies} remedies
 */
export function notices(draft, remedies) {
  const { type, status, layer, fallback, hidden_by, merge, diagnostics } = draft.detail;
  const isShared = draft.target.users !== null;
  const followsPublished = isPublished(fallback.layer);
  const unpublished = merge?.was_published ? 'The published text was withdrawn.' : undefined;
  const change = followsPublished
    ? `${capitalized(LAYERS[fallback.layer])} has changed.`
    : (unpublished ?? 'The default has changed.');
  const choice =
    draft.behind &&
    !draft.readOnly &&
    !draft.inConflict &&
    h(
      'div',
      { class: 'actions' },
      button(followsPublished ? 'Merge the new text' : 'Merge the new default', remedies.merge),
      button('Decline it and save', remedies.decline),
    );
  const overlap = merge?.has_conflicts
    ? ' Some changes overlap yours, and a merge will mark them.'
    : '';
  const standing =
    status === 'outdated'
      ? `${isShared ? 'The draft was edited from the earlier one.' : 'Your version is still in use.'}${overlap}`
      : 'Your text was edited from the earlier one.';
  const whose = isShared ? 'The' : 'Your';
  const leftOver = draft.revision ? ` ${whose} earlier version is shown, but is not in use.` : '';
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
    draft.behind && notice('warning', change, standing, choice, news(draft)),
    status === 'broken' &&
      notice(
        'error',
        isShared ? 'The draft no longer passes the check.' : 'Your saved version is not in use.',
        isShared ? `${capitalized(reason)}.` : `Runs use ${LAYERS[layer]} instead: ${reason}.`,
      ),
    !isShared &&
      !hidden_by &&
      status !== 'broken' &&
      !['default', 'user'].includes(layer) &&
      notice(
        'info',
        isPublished(layer) ? 'Published.' : 'Set by the operator.',
        `Runs use ${LAYERS[layer]}.`,
      ),
    hidden_by &&
      notice(
        'warning',
        'This variant is not in use.',
        `For \`${type.split('@')[0]}\`, runs use ${LAYERS[hidden_by]}, which beats it.`,
      ),
    draft.inConflict && conflict(draft, remedies),
    draft.atRisk && unstored(),
  ];
}

/** @param {Draft} draft */
const news = ({ origin, detail }) =>
  comparison(
    () => diffView({ label: 'Earlier', text: origin }, { label: 'Now', text: detail.base }),
    'See what changed',
  );

export const unstored = () =>
  notice('warning', 'This browser cannot store your draft.', 'Save it before you leave the page.');

/**
 * @param {() => Child | Child[]} compare Called each time that it is opened.
 * @param {string} [summary]
 */
export function comparison(compare, summary = 'Compare the two') {
  const diff = h('div', { class: 'comparison', tabindex: 0 });
  const details = h('details', {}, h('summary', {}, summary), diff);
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
