import { button, h, uniqueId } from './dom.js';

/**
 * Asks before a step that loses something. Escape cancels.
 * @param {string} title
 * @param {string} text
 * @param {string} action The label of the button that agrees.
 * @returns {Promise<boolean>}
 */
export function ask(title, text, action) {
  const [titleId, textId] = [uniqueId(), uniqueId()];
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': titleId, 'aria-describedby': textId },
    h('h2', { id: titleId }, title),
    h('p', { id: textId }, text),
    h(
      'div',
      { class: 'actions' },
      button('Cancel', () => dialog.close()),
      button(action, () => dialog.close('yes'), { class: 'button primary' }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    });
  });
}
