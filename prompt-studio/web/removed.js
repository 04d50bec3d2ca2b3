/** @import { Orphan, Target, User } from './types.js' */
import * as api from './api.js';
import { ask } from './dialog.js';
import { badge, button, fill, h } from './dom.js';
import { DraftSlot } from './draft-slot.js';
import { parseDraft } from './draft.js';
import { failure, notice } from './notices.js';
import { otherDrafts } from './other-drafts.js';

/** What a user still has of a prompt that left the catalog: their override, and unsaved text. */
export class RemovedScreen {
  #listening = new AbortController();
  #outcome = h('div', { class: 'notices' });

  /**
   * @param {User} user
   * @param {Target} target
   * @param {string} type
   * @param {Orphan | undefined} orphan
   * @param {() => void} onRemoval
   */
  constructor(user, target, type, orphan, onRemoval) {
    const slot = new DraftSlot(target.drafts, user.id, type);
    slot.setAside();
    const remove =
      orphan &&
      user.can_edit &&
      button(target.users ? 'Remove it' : 'Remove my version', () =>
        this.#remove(orphan, target).then(onRemoval),
      );
    const saved = orphan && h('pre', {}, orphan.prompt);
    const text = orphan ? `${target.users ? 'This' : 'Your'} version is not in use.` : '';
    this.element = h(
      'div',
      { class: 'screen absent' },
      h('div', { class: 'title' }, h('h1', {}, type), badge('removed')),
      h(
        'div',
        { class: 'notices' },
        notice('info', 'The application no longer has this prompt.', text, remove, saved),
      ),
      otherDrafts(slot, {
        view: (draft) => h('pre', {}, parseDraft(draft).text),
        edit: null,
        signal: this.#listening.signal,
      }),
      this.#outcome,
    );
  }

  close() {
    this.#listening.abort();
  }

  /** @type {(orphan: Orphan, target: Target) => Promise<void>} */
  async #remove({ type, revision }, target) {
    const text = 'The studio cannot show it again, unless the prompt comes back.';
    const whose = target.users ? 'this' : 'your';
    if (!(await ask(`Remove ${whose} version of ${type}?`, text, 'Remove'))) return;
    await api
      .removeOrphan(type, revision, target)
      .catch((error) => fill(this.#outcome, failure('Not removed', error)));
  }
}
