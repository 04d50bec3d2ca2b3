/** @import { Draft } from '../draft.js' */
/** @import { Bench } from './sandbox.js' */
/** @import { Fields, Stored } from './types.js' */
import { ApiError } from '../api.js';
import { ask, hasDialog, mayDiscard } from '../dialog.js';
import { button, fill, h } from '../dom.js';
import { failure } from '../notices.js';
import { otherDrafts } from '../other-drafts.js';
import { linkTo } from '../route.js';
import { parseSetDraft } from './draft.js';
import { Editors } from './editors.js';
import { ModelPicker } from './model-picker.js';
import { notices } from './notices.js';
import { Panels } from './panels.js';
import { Promotion } from './promotion.js';
import { setDiff } from './set-diff.js';

/** One set: its editors, its panels, and the actions that change it. */
export class SetScreen {
  #draft;
  #prompt;
  #test;
  #editors;
  #panels;
  #promotion;
  /** @type {{fields?: Fields, stored?: Stored | null, flags?: string}} What is on show. */
  #shown = {};
  #listening = new AbortController();
  #state = h('span', { class: 'state', role: 'status' });
  #notices = h('div', { class: 'notices' });
  #outcome = h('div', { class: 'notices' });
  #discardButton = button('Discard', () => this.#discard(), { class: 'button quiet' });
  #deleteButton = button('Delete', () => this.#delete(), { class: 'button quiet' });
  #saveButton = button('Save', () => this.save(), {
    class: 'button primary',
    title: 'Ctrl+S or ⌘S',
    'aria-keyshortcuts': 'Control+S Meta+S',
  });

  /**
   * @param {Bench} bench
   * @param {Draft | null} prompt The catalog prompt that the set is a template of.
   * @param {() => unknown} duplicate
   */
  constructor(bench, prompt, duplicate) {
    const { draft, endpoint, test } = bench;
    const { signal } = this.#listening;
    this.#draft = draft;
    this.#prompt = prompt;
    this.#test = test;
    this.#editors = new Editors(draft, prompt);
    this.#panels = new Panels(bench, prompt, {
      insert: (field) => this.#editors.insert(field),
      restore: (id) => this.#restore(id),
    });
    this.#promotion =
      prompt && !prompt.readOnly ? new Promotion(draft, prompt, this.#outcome) : null;
    const picker = new ModelPicker(draft, endpoint, signal);
    const type = prompt?.detail.type;
    const origin = type && h('span', {}, 'A template of ', h('a', { href: linkTo(type) }, type));
    const actions = [
      this.#discardButton,
      button('Duplicate', duplicate, { class: 'button quiet' }),
      this.#deleteButton,
      this.#promotion?.button,
      this.#saveButton,
    ];
    this.element = h(
      'div',
      { class: 'screen set' },
      h(
        'header',
        {},
        h(
          'div',
          { class: 'about' },
          h('div', { class: 'title' }, h('h1', {}, draft.name), this.#state),
          h('div', { class: 'facts' }, picker.element, origin),
        ),
        !draft.readOnly && h('div', { class: 'actions' }, actions),
      ),
      this.#notices,
      !draft.readOnly && this.#otherDrafts(),
      picker.fault,
      this.#outcome,
      h('div', { class: 'panes' }, this.#editors.element, this.#panels.element),
    );
    draft.addEventListener('change', () => this.#update(), { signal });
    addEventListener('keydown', (event) => this.#shortcut(event), { signal });
    this.#update();
  }

  close() {
    this.#listening.abort();
    this.#editors.stop();
    this.#panels.stop();
  }

  async save() {
    if (this.#canSave) await this.#attempt('Not saved', () => this.#draft.save());
  }

  get #canSave() {
    const { readOnly, busy, dirty, inConflict } = this.#draft;
    return !readOnly && !busy && !inConflict && dirty;
  }

  #otherDrafts() {
    const draft = this.#draft;
    return otherDrafts(draft.slot, {
      view: (json) => {
        const { fields = draft.saved } = parseSetDraft(json);
        return setDiff({ label: 'Here', fields: draft.fields }, { label: 'The other tab', fields });
      },
      edit: async (other) => {
        if (!draft.hasUnsavedText || (await mayDiscard('Discard'))) draft.takeOver(other);
      },
      signal: this.#listening.signal,
    });
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    if (event.defaultPrevented || hasDialog()) return;
    event.preventDefault();
    this.#panels.open('Run');
    this.#test.run();
  }

  #update() {
    const { fields, stored, damage, inConflict, atRisk, busy, dirty, readOnly } = this.#draft;
    const flags = [inConflict, atRisk, damage].join();
    const [edited, saved] = [fields !== this.#shown.fields, stored !== this.#shown.stored];
    if (edited) this.#editors.update();
    if (edited || saved) this.#panels.update({ saved });
    if (edited || saved) fill(this.#outcome);
    if (saved || flags !== this.#shown.flags) this.#showNotices();
    // An open comparison would now be out of date.
    else if (edited) this.#notices.querySelector('details')?.removeAttribute('open');
    this.#shown = { fields, stored, flags };

    const state = busy ? 'Saving…' : dirty ? 'Unsaved changes' : readOnly ? 'Read-only' : 'Saved';
    if (this.#state.textContent !== state) this.#state.textContent = state;
    this.#state.classList.toggle('unsaved', dirty);
    this.#saveButton.ariaDisabled = String(!this.#canSave);
    this.#discardButton.ariaDisabled = String(busy || !this.#draft.hasUnsavedText);
    this.#deleteButton.ariaDisabled = String(busy || !stored);
    this.#promotion?.update();
  }

  #showNotices() {
    const hadFocus = this.#notices.contains(document.activeElement);
    const remedies = {
      keepMine: () => this.#attempt('Not saved', () => this.#draft.overwrite()),
      takeTheirs: () => this.#discard(),
    };
    fill(this.#notices, notices(this.#draft, this.#prompt, remedies));
    if (hadFocus) this.element.querySelector('textarea')?.focus({ preventScroll: true });
  }

  /**
   * @param {string} title What to say if it fails.
   * @param {() => Promise<void>} change
   */
  async #attempt(title, change) {
    if (this.#draft.busy) return;
    fill(this.#outcome);
    try {
      await change();
    } catch (thrown) {
      const { code } = ApiError.from(thrown);
      if (code === 'conflict' && this.#draft.inConflict) return;
      const message = 'This set was changed elsewhere, and the page now shows that version.';
      const error = code === 'conflict' ? new ApiError({ code, message }) : thrown;
      fill(this.#outcome, failure(title, error));
    }
  }

  async #discard() {
    if (await mayDiscard('Discard')) this.#draft.discard();
  }

  async #delete() {
    const loss = this.#draft.hasUnsavedText ? ' Your unsaved changes will be lost.' : '';
    const text = `It stays in the history, and can be restored from there.${loss}`;
    if (await ask(`Delete ${this.#draft.name}?`, text, 'Delete')) {
      await this.#attempt('Not deleted', () => this.#draft.remove());
    }
  }

  /** @param {string} id */
  async #restore(id) {
    if (this.#draft.hasUnsavedText && !(await mayDiscard('Discard and restore'))) return;
    // The list is about to be rebuilt, and the focused button with it.
    this.#panels.focus();
    await this.#attempt('Not restored', () => this.#draft.restore(id));
  }
}
