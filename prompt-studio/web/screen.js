/** @import { Detail, Revision } from './types.js' */
/** @import { Draft } from './draft.js' */
import { ApiError, tokens } from './api.js';
import { SYNTAX_NAMES } from './assistant.js';
import { ask, mayDiscard } from './dialog.js';
import { diffView } from './diff-view.js';
import { button, fill, h, prose } from './dom.js';
import { parseDraft } from './draft.js';
import { Editor } from './editor.js';
import { lastShare } from './history.js';
import { Inspector } from './inspector.js';
import { failure, notice, notices } from './notices.js';
import { otherDrafts } from './other-drafts.js';
import { Problems } from './problems.js';
import { review } from './review.js';
import { rollout } from './rollout.js';
import { LAYERS, statusBadge } from './standing.js';

/** One prompt: its editor, its panels, and the actions that change it. */
export class Screen {
  #draft;
  #editor;
  #problems;
  #inspector;
  /** @type {{text?: string, detail?: Detail, flags?: string}} What is on show. */
  #shown = {};
  #listening = new AbortController();
  #badge = h('span');
  #state = h('span', { class: 'state', role: 'status' });
  #notices = h('div', { class: 'notices' });
  #outcome = h('div', { class: 'notices' });
  #rollout = h('div', { class: 'notices' });
  #publishButton = button('Review and publish', () => this.#review(), { class: 'button primary' });
  #discardButton = button('Discard', () => this.#discard(), { class: 'button quiet' });
  #resetButton = button('Reset', () => this.#reset());
  #saveButton = button('Save', () => this.save(), {
    class: 'button primary',
    title: 'Ctrl+S or ⌘S',
    'aria-keyshortcuts': 'Control+S Meta+S',
  });

  /**
   * @param {Draft} draft
   * @param {(() => Promise<void>) | null} openInSandbox Null if the user cannot.
   */
  constructor(draft, openInSandbox) {
    const { type, description, syntax } = draft.detail;
    this.#draft = draft;
    this.#editor = new Editor(
      'Template',
      tokens(type),
      (text) => draft.edit(text),
    );
    this.#problems = new Problems(draft, this.#editor);
    this.#inspector = new Inspector(draft, {
      insert: (field) => this.#problems.assistant?.insert(field),
      rollBack: (revision) => this.#rollBack(revision),
    });
    const { users } = draft.target;
    if (users) Object.assign(this.#saveButton, { textContent: 'Save draft', className: 'button' });
    // A version from before the prompt was locked can still be removed.
    const buttons = draft.readOnly
      ? draft.user.can_edit && draft.revision > 0 && this.#resetButton
      : [this.#discardButton, this.#resetButton, this.#saveButton, users && this.#publishButton];
    const tryOut =
      openInSandbox &&
      button('Open in sandbox', () => this.#attempt('Not opened', openInSandbox), {
        class: 'button quiet',
      });
    this.element = h(
      'div',
      { class: 'screen' },
      h(
        'header',
        {},
        h(
          'div',
          { class: 'about' },
          h('div', { class: 'title' }, h('h1', {}, type), this.#badge),
          description && h('p', { class: 'description' }, prose(description)),
        ),
        (tryOut || buttons) && h('div', { class: 'actions' }, tryOut, buttons),
      ),
      this.#rollout,
      this.#notices,
      this.#otherDrafts(),
      this.#outcome,
      h(
        'div',
        { class: 'panes' },
        h(
          'section',
          { class: 'pane source' },
          h(
            'header',
            {},
            h('h2', {}, 'Template'),
            h('span', { class: 'hint' }, SYNTAX_NAMES[syntax]),
            this.#state,
          ),
          this.#editor.element,
          this.#problems.element,
        ),
        this.#inspector.element,
      ),
    );
    draft.addEventListener('change', () => this.#update(), { signal: this.#listening.signal });
    this.#update();
  }

  close() {
    this.#listening.abort();
    this.#problems.stop();
    this.#inspector.stop();
  }

  async save() {
    await this.#problems.assistant?.inserted;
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
        const { text = '' } = parseDraft(json);
        if (draft.readOnly) return h('pre', {}, text);
        return diffView({ label: 'Here', text: draft.text }, { label: 'The other tab', text });
      },
      edit: draft.readOnly
        ? null
        : async (other) => (await this.#mayDropDraft('Discard')) && draft.takeOver(other),
      signal: this.#listening.signal,
    });
  }

  #update() {
    const draft = this.#draft;
    const { text, detail } = draft;
    const flags = [draft.inConflict, draft.atRisk, draft.behind].join();
    const [edited, saved] = [text !== this.#shown.text, detail !== this.#shown.detail];
    this.#editor.show(text);
    this.#editor.input.readOnly = draft.readOnly;
    if (this.#shown.text === undefined)
      this.#editor.input.setSelectionRange(text.length, text.length);
    if (edited || saved) this.#problems.check();
    if (edited || saved) this.#inspector.update({ saved });
    if (edited || saved) fill(this.#outcome);
    if (saved) fill(this.#badge, statusBadge(detail));
    if (saved && draft.target.users) this.#showRollout();
    if (saved || flags !== this.#shown.flags) this.#showNotices();
    // An open comparison would now be out of date.
    else if (edited) this.#notices.querySelector('.error details')?.removeAttribute('open');
    this.#shown = { text, detail, flags };

    const state = this.#stateInWords();
    if (this.#state.textContent !== state) this.#state.textContent = state;
    this.#state.classList.toggle('unsaved', draft.dirty);
    // Unlike `disabled`, this lets a button keep the focus after it has done its work.
    this.#saveButton.ariaDisabled = String(!this.#canSave);
    this.#resetButton.ariaDisabled = String(draft.busy || draft.revision === 0);
    this.#discardButton.ariaDisabled = String(draft.busy || !draft.dirty);
    const isNew = draft.dirty || (draft.revision > 0 && draft.percentOf(draft.revision) === 0);
    this.#publishButton.ariaDisabled = String(draft.busy || draft.inConflict || !isNew);
  }

  #stateInWords() {
    const { busy, dirty, readOnly, revision, target } = this.#draft;
    if (busy) return 'Saving…';
    if (dirty) return 'Unsaved changes';
    if (readOnly) return 'Read-only';
    if (target.users && revision) {
      return `Revision ${revision}, ${this.#draft.percentOf(revision) ? 'published' : 'a draft'}`;
    }
    return revision ? `Saved as revision ${revision}` : 'Not customized';
  }

  #showRollout() {
    const hadFocus = this.#rollout.contains(document.activeElement);
    /** @type {(revision: number, percent: number) => Promise<void>} */
    const setShare = (revision, percent) =>
      this.#attempt('Not changed', () => this.#draft.publish(revision, percent));
    fill(this.#rollout, rollout(this.#draft, setShare));
    if (hadFocus) this.#rollout.querySelector('section')?.focus();
  }

  async #review() {
    const draft = this.#draft;
    if (draft.dirty) await this.#attempt('Not saved', () => draft.save());
    if (draft.dirty || this.#listening.signal.aborted) return;
    const { revision } = draft;
    const percent = await review(draft);
    if (percent) await this.#attempt('Not published', () => draft.publish(revision, percent));
  }

  #showNotices() {
    const hadFocus = this.#notices.contains(document.activeElement);
    const draft = this.#draft;
    const remedies = {
      keepMine: () => this.#attempt('Not saved', () => draft.overwrite()),
      decline: () => this.#attempt('Not saved', () => draft.save(draft.detail.base)),
      takeTheirs: () => this.#discard(),
      merge: () => this.#attempt('Not merged', () => this.#merge()),
    };
    fill(this.#notices, notices(draft, remedies));
    if (hadFocus) this.#editor.input.focus({ preventScroll: true });
  }

  /**
   * @param {string} title What to say if it fails.
   * @param {() => Promise<void>} change
   */
  async #attempt(title, change) {
    const draft = this.#draft;
    const { text, revision } = draft;
    if (draft.busy) return;
    fill(this.#outcome);
    try {
      await change();
    } catch (thrown) {
      const { code } = ApiError.from(thrown);
      if (code === 'conflict' && draft.inConflict) return;
      const message =
        draft.revision === revision && draft.behind && title === 'Not saved'
          ? 'Merge the new default or decline it first.'
          : 'This prompt was changed elsewhere, and the page now shows that version.';
      const error = code === 'conflict' ? new ApiError({ code, message }) : thrown;
      fill(this.#outcome, failure(title, error));
      if (draft.text === text) this.#problems.check();
    }
  }

  /** @param {string} action */
  async #mayDropDraft(action) {
    return !this.#draft.dirty || mayDiscard(action);
  }

  async #discard() {
    if (await this.#mayDropDraft('Discard')) this.#draft.edit(this.#draft.saved);
  }

  async #reset() {
    const loss = this.#draft.dirty ? ' Your unsaved changes will be lost.' : '';
    const { target, detail } = this.#draft;
    const text = target.users
      ? `The draft and all that is published go, and ${target.users} will get ${LAYERS[detail.fallback.layer]} at once, unless they have an override. The history stays.`
      : 'Your version will be removed, but stays in the history.';
    if (await ask('Reset this prompt?', text + loss, 'Reset')) {
      await this.#attempt('Not reset', () => this.#draft.reset());
    }
  }

  /** @param {Revision} entry */
  async #rollBack(entry) {
    const { revision, prompt } = entry;
    const text = `It will be published at once, to ${lastShare(entry)}% of ${this.#draft.target.users}.`;
    if (lastShare(entry) && !(await ask(`Roll back to revision ${revision}?`, text, 'Roll back')))
      return;
    if (!(await this.#mayDropDraft('Discard and roll back'))) return;
    // The list is about to be rebuilt, and the focused button with it.
    this.#inspector.focus();
    await this.#attempt('Not rolled back', () => this.#draft.rollBack(revision, prompt ?? ''));
  }

  async #merge() {
    await this.#draft.merge();
    const start = Math.max(0, this.#draft.text.indexOf('<<<<<<< ours'));
    this.#editor.select({ start, end: start });
    fill(
      this.#outcome,
      this.#draft.dirty
        ? notice('info', 'The merge is in the editor.', 'Look it over, then save it.')
        : notice('info', 'The merge changes nothing.', 'Your version has all that is new.'),
    );
  }
}
