/** @import { Publication, Revision } from './types.js' */
/** @import { Draft } from './draft.js' */
import * as api from './api.js';
import { diffView } from './diff-view.js';
import { button, empty, fill, h } from './dom.js';
import { Latest } from './latest.js';
import { timeView } from './time.js';

const PAGE = 20;

/** The revisions of an override, newest first. */
export class History {
  #draft;
  #rollBack;
  #requests = new Latest();
  element = h('div', { class: 'history' });

  /**
   * @param {Draft} draft
   * @param {(revision: Revision) => unknown} rollBack
   */
  constructor(draft, rollBack) {
    this.#draft = draft;
    this.#rollBack = rollBack;
  }

  /** @param {Revision[]} [newer] Those that are shown already. */
  load(newer = []) {
    const { detail, target } = this.#draft;
    const before = newer.at(-1)?.revision;
    // One more than a page tells whether there is another.
    this.#requests.run((signal) => api.history(detail.type, PAGE + 1, before, signal, target), {
      done: ({ revisions }) => {
        const all = [...newer, ...revisions.slice(0, PAGE)];
        const current = all.at(0)?.prompt === null ? 0 : (all.at(0)?.revision ?? 0);
        // The list is right by itself, so it does not matter here if this fails.
        if (current !== this.#draft.revision) this.#draft.refresh().catch(() => {});
        fill(
          this.element,
          all.length === 0 && empty('Nothing is saved yet. Each save will be listed here.'),
          all.map((revision) => this.#entry(revision, all[0])),
          revisions.length > PAGE && button('Show older', () => this.load(all)),
        );
        if (newer.length > 0) this.element.querySelectorAll('summary')[newer.length]?.focus();
      },
      failed: ({ message }) => {
        const retry = button('Try again', () => this.load(newer));
        fill(this.element, h('div', { class: 'notice error', role: 'alert' }, message, retry));
      },
    });
  }

  stop() {
    this.#requests.cancel();
  }

  /**
   * @param {Revision} entry
   * @param {Revision} latest
   */
  #entry(entry, latest) {
    const { revision, author, created_at, prompt, restored_from, publications = [] } = entry;
    const { target } = this.#draft;
    const newest = revision === latest.revision;
    const saved = restored_from === null ? 'Saved' : `Rolled back to ${restored_from}`;
    const date = timeView(new Date(created_at));
    const changes = h('div');
    const details = h(
      'details',
      {},
      h(
        'summary',
        {},
        h('strong', {}, `Revision ${revision}`),
        h('small', {}, `${prompt === null ? 'Reset' : saved} by ${author} · `, date),
        publications.map(publicationView),
      ),
      changes,
    );
    details.addEventListener('toggle', () => {
      const { detail } = this.#draft;
      const now = { label: 'Current', text: latest.prompt ?? detail.base };
      const then = { label: `Revision ${revision}`, text: prompt ?? detail.base };
      if (newest) fill(changes, details.open && h('pre', {}, then.text));
      else fill(changes, details.open && diffView(now, then));
    });
    const percent = this.#draft.percentOf(revision);
    const action = target.users && !lastShare(entry) ? 'Restore' : 'Roll back';
    const label = `${action} ${action === 'Restore' ? '' : 'to '}revision ${revision}`;
    const attributes = { class: 'button small', 'aria-label': label };
    const canRollBack = !newest && !percent && prompt !== null && !this.#draft.readOnly;
    const own = newest && (target.users ? prompt !== null && 'draft' : 'current');
    const standing = percent ? 'live' : own;
    return h(
      'div',
      { class: 'card revision' },
      details,
      standing && h('span', { class: `badge ${target.users ? standing : 'custom'}` }, standing),
      canRollBack && button(action, () => this.#rollBack(entry), attributes),
    );
  }
}

/** @param {Revision} revision The percentage that a rollback publishes it to. */
export const lastShare = ({ publications }) => publications?.at(-1)?.percent ?? 0;

/** @param {Publication} publication */
function publicationView({ percent, author, published_at }) {
  const event = percent === 0 ? 'Withdrawn' : `Published to ${percent}%`;
  return h('small', {}, `${event} by ${author} · `, timeView(new Date(published_at)));
}
