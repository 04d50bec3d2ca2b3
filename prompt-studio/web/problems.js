/** @import { Diagnostic } from './types.js' */
/** @import { Editor } from './editor.js' */
/** @import { Draft } from './draft.js' */
import * as api from './api.js';
import { Assistant } from './assistant.js';
import { button, counted, fill, h, prose, uniqueId } from './dom.js';
import { Latest, TYPING_PAUSE } from './latest.js';
import { rangeOf } from './text.js';

/** Has the draft checked, and shows the result in the editor and in a list below it. */
export class Problems {
  #draft;
  #editor;
  #requests = new Latest();
  #verdict = h('p', { class: 'verdict', role: 'status', id: uniqueId() }, 'Checking…');
  #list = h('ul', { 'aria-label': 'Problems' });
  element = h('div', { class: 'problems' }, this.#verdict, this.#list);

  /**
   * @param {Pick<Draft, 'detail' | 'text' | 'user'> & Partial<Pick<Draft, 'hadConflicts' | 'target'>>} draft
   * @param {Editor} editor
   */
  constructor(draft, editor) {
    this.#draft = draft;
    this.#editor = editor;
    this.assistant = draft.user.can_edit ? new Assistant(editor, draft.detail.type) : null;
    editor.input.setAttribute('aria-describedby', this.#verdict.id);
  }

  check() {
    const { detail, text, user, hadConflicts, target } = this.#draft;
    // The server checks text only for those who may edit.
    if (!user.can_edit) return this.#showSaved();
    this.element.ariaBusy = 'true';
    const template = { prompt: text, had_conflicts: hadConflicts || undefined };
    this.#requests.run((signal) => api.validate(detail.type, template, signal, target), {
      delay: TYPING_PAUSE,
      done: ({ diagnostics }) => this.#show(diagnostics),
      failed: (error) => {
        this.#show(error.diagnostics);
        this.#verdict.className = 'verdict warning';
        fill(this.#verdict, `Not checked: ${error.message}`, this.#retryButton());
      },
    });
  }

  /** @param {Diagnostic[]} all About the draft's present text. */
  #show(all) {
    const errors = all.filter(({ severity }) => severity === 'error').length;
    const warnings = all.length - errors;
    const counts = [errors && counted(errors, 'error'), warnings && counted(warnings, 'warning')];
    this.#verdict.textContent = counts.filter(Boolean).join(', ') || 'No problems';
    this.#verdict.className = `verdict ${errors ? 'error' : warnings ? 'warning' : 'fine'}`;
    fill(
      this.#list,
      all.map((diagnostic) => this.#row(diagnostic)),
    );
    this.#editor.mark(all);
    this.element.ariaBusy = 'false';
  }

  stop() {
    this.assistant?.close();
    this.#requests.cancel();
  }

  #showSaved() {
    const { diagnostics } = this.#draft.detail;
    this.#show(diagnostics);
    this.element.hidden = diagnostics.length === 0;
  }

  #retryButton() {
    return button('Check again', () => this.check(), { class: 'button small' });
  }

  /** @param {Diagnostic} diagnostic */
  #row(diagnostic) {
    const range = rangeOf(this.#draft.text, diagnostic);
    if (!range) return problemRow(diagnostic, null);
    return problemRow(diagnostic, () => {
      this.#editor.select(range);
      this.assistant?.offerFixes(false);
    });
  }
}

/**
 * @param {Diagnostic} diagnostic
 * @param {(() => void) | null} select Shows the text at fault, if it is in an editor.
 */
export function problemRow({ line, column, length, partial, severity, message, help }, select) {
  const place = [partial, length > 0 && `${line}:${column}`].filter(Boolean).join(' ');
  const parts = [
    h('span', { class: `severity ${severity}` }, severity),
    h('span', { class: 'message' }, prose(message), help && h('small', {}, prose(help))),
    h('span', { class: 'place' }, place),
  ];
  const row = select
    ? button(parts, select, { class: 'problem' })
    : h('div', { class: 'problem' }, parts);
  return h('li', {}, row);
}
