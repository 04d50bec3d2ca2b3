import { slot } from './storage.js';

const stored = slot('sessionStorage', 'token');
let token = stored.read();

export const currentToken = () => token;

/** @param {string | null} value */
export function setToken(value) {
  // `fetch` throws on other characters in a header, which would look like a network failure.
  token = value && /^[ -~]+$/.test(value) ? value : null;
  stored.write(token);
}

/** Takes the token out of a sign-in link, so that the address is safe to share. */
export function adoptLinkToken() {
  if (!location.hash.startsWith('#token=')) return false;
  setToken(new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token'));
  history.replaceState(null, '', location.pathname + location.search);
  return true;
}
