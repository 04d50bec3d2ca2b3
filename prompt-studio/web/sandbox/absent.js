/** @import { SetDraft } from './draft.js' */
import { ask } from '../dialog.js';
import { button, fill, h } from '../dom.js';
import { failure, notice } from '../notices.js';
import { SetHistory } from './history.js';

/** A set that is deleted, damaged or unknown: why it cannot be shown, and the versions to restore. */
export class AbsentScreen {
  #draft;
  #history;
  #outcome = h('div', { class: 'notices' });

  /**
   * @param {SetDraft} draft
   * @param {boolean} deleted
   */
  constructor(draft, deleted) {
    const { name, damage, readOnly } = draft;
    this.#draft = draft;
    this.#history = new SetHistory(draft, (id) =>
      this.#attempt('Not restored', () => draft.restore(id)),
    );
    this.#history.load();
    const remove = !readOnly && button('Delete the file', () => this.#delete());
    this.element = h(
      'div',
      { class: 'screen absent' },
      h('h1', {}, name),
      h(
        'div',
        { class: 'notices' },
        damage
          ? notice('error', "This set's file is damaged.", damage, remove)
          : deleted
            ? notice('info', 'This set is deleted.', 'Restore a version to bring it back.')
            : notice('info', 'There is no such set.', 'Choose one from the list.'),
      ),
      this.#outcome,
      (damage || deleted) && [h('h2', {}, 'History'), this.#history.element],
    );
  }

  close() {
    this.#history.stop();
  }

  async #delete() {
    const text = 'Its saved versions stay in the history.';
    if (await ask(`Delete ${this.#draft.name}.json?`, text, 'Delete')) {
      await this.#attempt('Not deleted', () => this.#draft.remove());
    }
  }

  /**
   * @param {string} title What to say if it fails.
   * @param {() => Promise<void>} change
   */
  async #attempt(title, change) {
    if (this.#draft.busy) return;
    await change().catch((error) => fill(this.#outcome, failure(title, error)));
  }
}
