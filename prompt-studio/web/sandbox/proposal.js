// What becomes of an edit that the creator proposes.

/** @import { Diagnostic } from '../types.js' */
/** @import { ModelEdit, SetDraft } from './draft.js' */
/** @import { Prompts } from './types.js' */
import { ask } from '../dialog.js';
import { button, empty, fill, h } from '../dom.js';
import { notice } from '../notices.js';
import { folded, problemList } from './reply.js';
import { setDiff } from './set-diff.js';
import { changesIn, differing, PROMPT_KEYS } from './set.js';

/** @type {(from: Prompts, like: Partial<Prompts>) => Partial<Prompts>} */
const pick = (from, like) =>
  Object.fromEntries(PROMPT_KEYS.filter((key) => key in like).map((key) => [key, from[key]]));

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
  #state;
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
   * Applies what an answer changes, unless that is huge or would replace what was typed meanwhile.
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
    const overtaken = differing(before, sent).length > 0;
    const proposal = new Proposal(draft, { before, after }, overtaken ? 'held' : 'huge');
    if (!overtaken && !isHuge({ before, after })) proposal.#apply();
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
