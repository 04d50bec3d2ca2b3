/** @import { Child } from './dom.js' */
/** @import { DraftSlot } from './draft-slot.js' */
/** @import { Slot } from './storage.js' */
import { mayDiscard } from './dialog.js';
import { button, fill, h } from './dom.js';
import { comparison, notice } from './notices.js';

/**
 * A notice for each stored draft that is not in this tab's editor.
 * @param {DraftSlot} slot
 * @param {object} options
 * @param {(draft: string | null) => Child} options.view
 * @param {((other: Slot) => unknown) | null} options.edit Null if it cannot be edited here.
 * @param {AbortSignal} [options.signal] Ends the watch on other tabs.
 */
export function otherDrafts(slot, { view, edit, signal }) {
  const element = h('div', { class: 'notices' });
  const [title, text] = edit
    ? ['Another tab has unsaved text.', 'It is kept until you save or discard it.']
    : ['You have unsaved text.', 'It can no longer be saved here, so copy what you need.'];
  /** @param {Slot} other */
  const offer = (other) => {
    const discard = async () => {
      if (await mayDiscard('Discard')) other.write(null);
      show();
    };
    const takeOver = async () => {
      await edit?.(other);
      show();
    };
    const actions = [edit && button('Edit it here', takeOver), button('Discard it', discard)];
    const details = comparison(() => view(other.read()), 'Show it');
    return notice('info', title, text, h('div', { class: 'actions' }, actions), details);
  };
  const show = () => fill(element, slot.others().map(offer));
  addEventListener('storage', show, { signal });
  show();
  return element;
}
