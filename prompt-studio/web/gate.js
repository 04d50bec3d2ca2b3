// What the page shows in place of the studio.

/** @import { Child } from './dom.js' */
import { h, prose } from './dom.js';
import { notice } from './notices.js';

export const brand = () =>
  h('div', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '' }), 'Prompt Studio');

/**
 * @param {string} title
 * @param {string} text
 * @param {Child[]} rest
 */
export const gate = (title, text, ...rest) =>
  h('main', { class: 'gate card' }, brand(), h('h1', {}, title), h('p', {}, prose(text)), rest);

/**
 * @param {boolean} refused Whether a token was tried.
 * @param {(token: string) => void} onToken
 */
export function signIn(refused, onToken) {
  const input = h('input', {
    type: 'password',
    required: true,
    autocomplete: 'off',
    pattern: '[ -~]+',
  });
  const submit = h('button', { class: 'button primary' }, 'Sign in');
  const form = h('form', {}, h('label', {}, 'Access token', input), submit);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    onToken(input.value.trim());
  });
  return gate(
    'Sign in',
    'Open the link that the server printed, or paste your token. If this studio is part of an application, sign in there and reload.',
    refused &&
      notice(
        'error',
        'That token was not accepted.',
        'It may have changed when the server restarted.',
      ),
    form,
  );
}
