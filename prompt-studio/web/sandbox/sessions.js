/** @import { SetDraft } from './draft.js' */
/** @import { Session, SessionSummary } from './types.js' */
import { ApiError } from '../api.js';
import { ask } from '../dialog.js';
import { button, fill, h } from '../dom.js';
import { Latest } from '../latest.js';
import { notice } from '../notices.js';
import { fromUnix, timeView } from '../time.js';
import * as api from './api.js';
import { VARIANTS } from './set.js';

/**
 * @typedef {object} Kind
 * @property {boolean} hidden Test runs are hidden sessions, and chats are not.
 * @property {string} title
 * @property {string} noun
 * @property {string} [note]
 * @property {(session: Session) => unknown} open
 * @property {(id: string) => void} [removed]
 */

/** A set's stored test runs, or its chats. They are fetched only while the list is unfolded. */
export class Sessions {
  #draft;
  #kind;
  #requests = new Latest();
  #opening = new Latest();
  #summary;
  #fault = h('div', { class: 'notices' });
  #list = h('ul');

  /**
   * @param {SetDraft} draft
   * @param {Kind} kind
   */
  constructor(draft, kind) {
    this.#draft = draft;
    this.#kind = kind;
    this.#summary = h('summary', {}, kind.title);
    const note = kind.note && h('small', {}, kind.note);
    const inside = h('div', {}, this.#fault, this.#list, note);
    this.element = h('details', { class: 'card sessions' }, this.#summary, inside);
    this.element.addEventListener('toggle', () => this.load());
  }

  load() {
    if (!this.element.open) return;
    const { hidden, noun } = this.#kind;
    this.#requests.run((signal) => api.sessions(this.#draft.name, hidden, signal), {
      done: ({ sessions, damaged }) => {
        const rows = sessions.map((session) => this.#row(session));
        fill(
          this.#fault,
          damaged.map(({ message }) => notice('warning', `A ${noun} is damaged.`, message)),
        );
        fill(this.#list, rows.length > 0 ? rows : h('li', { class: 'hint' }, `No ${noun}s yet.`));
      },
      failed: ({ reason }) => fill(this.#fault, notice('error', 'Not loaded.', reason)),
    });
  }

  fold() {
    if (this.element.contains(document.activeElement)) this.#summary.focus();
    this.element.open = false;
  }

  /** @param {SessionSummary} session */
  #row({ id, title, model, updated_at, variant }) {
    const { noun, open } = this.#kind;
    const name = title || `Untitled ${noun}`;
    const facts = variant ? `${VARIANTS[variant]} · ${model} · ` : `${model} · `;
    const label = [
      h('span', { class: 'name' }, name),
      h('small', { class: 'name' }, facts, timeView(fromUnix(updated_at))),
    ];
    const fetch = () =>
      this.#opening.run(() => api.session(id), {
        done: open,
        failed: ({ reason }) => fill(this.#fault, notice('error', 'Not opened.', reason)),
      });
    const remove = button('Delete', () => this.#remove(id), {
      class: 'button small quiet',
      'aria-label': `Delete the ${noun} “${name}”`,
    });
    return h('li', {}, button(label, fetch, { class: 'session' }), !this.#draft.readOnly && remove);
  }

  /** @param {string} id */
  async #remove(id) {
    const { noun, removed } = this.#kind;
    if (!(await ask(`Delete this ${noun}?`, 'It cannot be brought back.', 'Delete'))) return;
    try {
      await api.removeSession(id);
      removed?.(id);
      this.#summary.focus();
      this.load();
    } catch (error) {
      fill(this.#fault, notice('error', 'Not deleted.', ApiError.from(error).reason));
    }
  }
}
