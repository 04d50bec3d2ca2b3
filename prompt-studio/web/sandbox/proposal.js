// What becomes of an edit that the creator proposes.

/** @import { Diagnostic } from '../types.js' */
/** @import { ModelEdit, SetDraft } from './draft.js' */
/** @import { Prompts } from './types.js' */
import { ask } from '../dialog.js';
import { button, fill, h } from '../dom.js';
import { notice } from '../notices.js';
import { folded, problemList } from './reply.js';
import { setDiff } from './set-diff.js';
import { changesIn, differing, PROMPT_KEYS } from './set.js';

/** @type {(from: Prompts, like: Partial<Prompts>) => Partial<Prompts>} */
const pick = (from, like) =>
  Object.fromEntries(PROMPT_KEYS.filter((key) => key in like).map((key) => [key, from[key]]));

/** @param {ModelEdit} edit */
const editDiff = ({ before, after }) =>
  setDiff({ label: 'Before', fields: before }, { label: 'Proposed', fields: after });

const WORDS = {
  applied: ['Applied to the editors.', 'Test it, then save or undo it.', 'Undo'],
  undone: ['Undone.', '', 'Apply again'],
  held: [
    'Not applied.',
    'You changed the same text while the model was writing.',
    'Replace my text',
  ],
};

/** An edit that passed any check, with its diff and the button that applies or undoes it. */
export class Proposal {
  #draft;
  #edit;
  #state;
  #words = h('p', { role: 'status' });
  #button = button('', () => this.#toggle(), { class: 'button small' });
  #diff = h('div');
  element = h(
    'div',
    { class: 'proposal' },
    h('div', { class: 'notice' }, this.#words, this.#button),
    this.#diff,
  );

  /**
   * @param {SetDraft} draft
   * @param {ModelEdit} edit
   * @param {keyof WORDS} state
   */
  constructor(draft, edit, state) {
    this.#draft = draft;
    this.#edit = edit;
    this.#state = state;
    this.#show();
    draft.addEventListener('change', () => this.#follow());
  }

  /**
   * Applies what an answer changes, unless that would replace something typed since it was asked for.
   * @param {SetDraft} draft
   * @param {Prompts} sent
   * @param {Prompts} answer
   */
  static land(draft, sent, answer) {
    const after = changesIn(sent, answer);
    if (Object.keys(after).length === 0) {
      return notice('info', 'Nothing changed.', 'The model gave the prompts back as they were.');
    }
    const before = pick(draft.fields, after);
    const proposal = new Proposal(draft, { before, after }, 'held');
    if (differing(before, sent).length === 0) proposal.#apply();
    return proposal.element;
  }

  #apply() {
    const { after } = this.#edit;
    this.#draft.modelEdit = this.#edit = { before: pick(this.#draft.fields, after), after };
    this.#draft.edit(after);
    this.#state = 'applied';
    this.#show();
  }

  async #toggle() {
    if (this.#state !== 'applied') return this.#apply();
    const { before, after } = this.#edit;

    const text = 'This text has changed since the edit, and those changes will be lost too.';
    const changed = differing(after, this.#draft.fields).length > 0;
    if (changed && !(await ask('Undo the edit?', text, 'Undo'))) return;
    this.#draft.edit(before);
  }

  /** Discard, a restore or typing can undo the edit too. */
  #follow() {
    if (this.#state !== 'applied' || differing(this.#edit.before, this.#draft.fields).length > 0)
      return;
    if (this.#draft.modelEdit === this.#edit) this.#draft.modelEdit = null;
    this.#draft.persist();
    this.#state = 'undone';
    this.#show();
  }

  #show() {
    const [title, text, action] = WORDS[this.#state];
    this.element.dataset.state = this.#state;
    fill(this.#words, h('strong', {}, title), ' ', text);
    this.#button.textContent = action;
    fill(this.#diff, editDiff(this.#edit));
  }
}

/**
 * An edit that failed the check. It is only shown.
 * @param {Prompts} sent
 * @param {Prompts} answer
 * @param {Diagnostic[]} diagnostics
 * @param {number} [attempt] Which retry follows, if one does.
 */
export function refusal(sent, answer, diagnostics, attempt) {
  const after = changesIn(sent, answer);
  const changes = folded('What it would change', () => editDiff({ before: sent, after }));
  const [title, text] = attempt
    ? ['This edit failed the check.', `It went back to the model (retry ${attempt} of 2).`]
    : ['The edit was rejected.', 'It still fails the check, so the editors are unchanged.'];
  return notice(attempt ? 'warning' : 'error', title, text, problemList(diagnostics), changes);
}
