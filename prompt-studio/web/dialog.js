/** @import { Child } from './dom.js' */
import { ApiError } from './api.js';
import { button, fill, h, prose, uniqueId } from './dom.js';

/**
 * Shows a dialog until it is closed. Escape cancels.
 * @param {string} title
 * @param {string} text
 * @param {(close: (agreed: boolean) => void) => Child} controls
 * @returns {Promise<boolean>} Whether the user agreed.
 */
export function show(title, text, controls) {
  const [titleId, textId] = [uniqueId(), uniqueId()];
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': titleId, 'aria-describedby': textId },
    h('h2', { id: titleId }, title),
    h('p', { id: textId }, text),
    controls((agreed) => dialog.close(agreed ? 'yes' : '')),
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

export const hasDialog = () => document.querySelector('dialog[open]') !== null;

/** A question is about the screen that asked it, and must not outlive that. */
export function cancelDialogs() {
  for (const dialog of Array.from(document.querySelectorAll('dialog'))) dialog.close('');
}

/**
 * Asks before a step that loses something.
 * @param {string} title
 * @param {string} text
 * @param {string} action The label of the button that agrees.
 */
export const ask = (title, text, action) =>
  show(title, text, (close) =>
    h(
      'div',
      { class: 'actions' },
      button('Cancel', () => close(false)),
      button(action, () => close(true), { class: 'button primary' }),
    ),
  );

/** @param {string} action */
export const mayDiscard = (action) =>
  ask(
    'Discard your unsaved changes?',
    'They are not in the history, so they cannot be brought back.',
    action,
  );

/**
 * Asks for a name until `use` takes one. What `use` throws is shown, and the name stays.
 * @param {{title: string, text: string, action: string, suggestion: string}} words
 * @param {(name: string) => Promise<void>} use
 */
export function askName({ title, text, action, suggestion }, use) {
  const fault = h('small', { class: 'fault', role: 'alert', id: uniqueId() });
  const input = h('input', {
    value: suggestion,
    spellcheck: 'false',
    autocomplete: 'off',
    'aria-describedby': fault.id,
  });
  const submit = h('button', { class: 'button primary' }, action);
  const answer = show(title, text, (close) => {
    const cancel = button('Cancel', () => close(false));
    const actions = h('div', { class: 'actions' }, cancel, submit);
    const form = h('form', {}, h('label', {}, 'Name', input), fault, actions);
    form.addEventListener('submit', async (event) => {
      event.preventDefault();
      if (submit.ariaDisabled === 'true') return;
      submit.ariaDisabled = 'true';
      try {
        await use(input.value.trim());
        close(true);
      } catch (error) {
        fill(fault, prose(ApiError.from(error).reason));
        submit.ariaDisabled = 'false';
        input.focus();
      }
    });
    return form;
  });
  input.select();
  return answer;
}
