import * as api from './api.js';
import { button, fill } from './dom.js';
import { ownDrafts } from './draft-slot.js';
import { gate, signIn } from './gate.js';
import { Latest } from './latest.js';
import { Studio } from './studio.js';
import { targetsOf } from './targets.js';
import { applyTheme } from './theme.js';
import { adoptLinkToken, currentToken, setToken } from './token.js';

const requests = new Latest();
/** @type {Studio | undefined} */
let studio;

/** @param {Studio | HTMLElement} view */
function show(view) {
  requests.cancel();
  studio?.close();
  studio = view instanceof Studio ? view : undefined;
  fill(document.body, view instanceof Studio ? view.element : view);
  if (studio) studio.route();
  else document.querySelector('input')?.focus();
}

/** @param {string | null} token */
function restartWith(token) {
  setToken(token);
  start();
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const user = await api.me(signal);
  const lists = targetsOf(user).map(async (target) => ({
    target,
    contents: await api.list(signal, target),
  }));
  return { user, catalogs: await Promise.all(lists) };
}

function start() {
  const signOut = currentToken() ? () => restartWith(null) : null;
  requests.run(load, {
    done: ({ user, catalogs }) => {
      const text = 'To see prompts you need the privilege `settings.prompts.view`.';
      if (catalogs.length > 0) show(new Studio(user, catalogs, signOut));
      else show(gate('No access', text, signOut && button('Sign out', signOut)));
    },
    failed: ({ message }) =>
      show(gate('The studio did not load', message, button('Try again', start))),
  });
}

api.events.addEventListener('unauthenticated', () => {
  const refused = currentToken() !== null;
  setToken(null);
  show(signIn(refused, restartWith));
});
addEventListener('hashchange', () => (adoptLinkToken() ? start() : studio?.route()));

applyTheme();
ownDrafts();
adoptLinkToken();
start();
