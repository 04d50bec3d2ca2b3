// What becomes of an edit that the creator proposes.

/** @import { ModelEdit, SetDraft } from './draft.js' */
/** @import { Prompts, Refusal } from './types.js' */
import { ask } from '../dialog.js';
import { button, empty, fill, h } from '../dom.js';
import { notice } from '../notices.js';
import { folded, problemList } from './reply.js';
import { setDiff } from './set-diff.js';
import { changesIn, differing, PROMPT_KEYS } from './set.js';

/** @type {(from: Prompts, like: Partial<Prompts>) => Partial<Prompts>} */
const pick = (from, like) =>
  Object.fromEntries(PROMPT_KEYS.filter((key) => key in like).map((key) => [key, from[key]]));

/** @type {(part: Partial<Prompts>, whole: Prompts) => boolean} */
const isIn = (part, whole) => differing(part, whole).length === 0;

/** @param {string} text */
function measure(text = '') {
  const lines = text.split('\n');
  const longest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  return { characters: text.length, lines: lines.length, longest };
}

/**
 * An editor lays out all its text, so a model that runs on could stall the page on each visit.
 * @param {ModelEdit} edit
 */
const isHuge = ({ before, after }) =>
  PROMPT_KEYS.some((key) => {
    const [old, grown] = [measure(before[key]), measure(after[key])];
    return (
      grown.characters - old.characters > 100_000 ||
      grown.lines - old.lines > 2000 ||
      grown.longest - old.longest > 10_000
    );
  });

/** @param {ModelEdit} edit */
const editDiff = (edit) =>
  isHuge(edit)
    ? empty('The change is too large to show as a diff.')
    : setDiff({ label: 'Before', fields: edit.before }, { label: 'Proposed', fields: edit.after });

const WORDS = {
  applied: ['Applied to the editors.', 'Test it, then save or undo it.', 'Undo'],
  saved: ['Applied and saved.', '', 'Undo'],
  edited: ['Applied, and changed since.', 'Undo brings back the text from before it.', 'Undo'],
  gone: ['No longer in the editors.', '', 'Apply again'],
  undone: ['Undone.', '', 'Apply again'],
  held: [
    'Not applied.',
    'You changed the same text while the model was writing.',
    'Replace my text',
  ],
  huge: ['Not applied.', 'It adds so much text that the editor may be slow.', 'Apply anyway'],
};

/** An edit that passed any check, with its diff and the button that applies or undoes it. */
export class Proposal {
  #draft;
  #edit;
  /** @type {'held' | 'huge' | null} Why it has never been applied. */
  #obstacle;
  #words = h('p', { role: 'status' });
  #button = button('', () => this.#toggle(), { class: 'button small' });
  #diff = h('div');
  element = h(
    'div',
    { class: 'proposal' },
    this.#diff,
    h('div', { class: 'notice' }, this.#words, this.#button),
  );

  /**
   * @param {SetDraft} draft
   * @param {ModelEdit} edit
   * @param {'held' | 'huge' | null} [obstacle]
   */
  constructor(draft, edit, obstacle = null) {
    this.#draft = draft;
    this.#edit = edit;
    this.#obstacle = obstacle;
    fill(this.#diff, editDiff(edit));
    this.update();
  }

  /**
   * What an answer changes, if anything.
   * @param {SetDraft} draft
   * @param {Prompts} sent
   * @param {Prompts} answer
   */
  static of(draft, sent, answer) {
    const after = changesIn(sent, answer);
    if (Object.keys(after).length === 0) return null;
    const edit = { before: pick(draft.fields, after), after };
    const overtaken = differing(edit.before, sent).length > 0;
    return new Proposal(draft, edit, overtaken ? 'held' : isHuge(edit) ? 'huge' : null);
  }

  get edit() {
    return this.#edit;
  }

  /** Applies it, unless it is huge or would replace what was typed meanwhile. */
  land() {
    if (!this.#obstacle) this.#apply();
  }

  update() {
    const state = this.#state;
    if (this.element.dataset.state === state) return;
    const [title, text, action] = WORDS[state];
    this.element.dataset.state = state;
    fill(this.#words, h('strong', {}, title), ' ', text);
    this.#button.textContent = action;
  }

  /** Read off the editors, so that it stays true through typing, a save and a discard. */
  get #state() {
    const { fields, saved, modelEdits } = this.#draft;
    const { before, after } = this.#edit;
    if (this.#obstacle) return this.#obstacle;
    if (isIn(after, fields)) return isIn(after, saved) ? 'saved' : 'applied';
    if (isIn(before, fields)) return 'undone';
    return modelEdits.includes(this.#edit) ? 'edited' : 'gone';
  }

  #apply() {
    const { before, after } = this.#edit;
    if (!isIn(before, this.#draft.fields)) {
      this.#edit = { before: pick(this.#draft.fields, after), after };
      fill(this.#diff, editDiff(this.#edit));
    }
    this.#obstacle = null;
    this.#draft.modelEdits = [...this.#draft.modelEdits, this.#edit];
    this.#draft.edit(after);
  }

  async #toggle() {
    const state = this.#state;
    if (WORDS[state][2] !== 'Undo') return this.#apply();
    const text = 'This text has changed since the edit, and those changes will be lost too.';
    if (state === 'edited' && !(await ask('Undo the edit?', text, 'Undo'))) return;
    this.#draft.edit(this.#edit.before);
  }
}

/**
 * An edit that failed the check. It is only shown.
 * @param {Refusal} verdict
 * @param {{sent: Prompts, answer: Prompts}} [prompts] A stored chat does not have them.
 */
export function refusal({ diagnostics, attempt }, prompts) {
  const changes =
    prompts &&
    folded('What it would change', () =>
      editDiff({ before: prompts.sent, after: changesIn(prompts.sent, prompts.answer) }),
    );
  const [title, text] = attempt
    ? ['This edit failed the check.', `It went back to the model (retry ${attempt} of 2).`]
    : ['The edit was rejected.', 'It still fails the check, so the editors are unchanged.'];
  return notice(attempt ? 'warning' : 'error', title, text, problemList(diagnostics), changes);
}
