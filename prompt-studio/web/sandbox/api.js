/** @import { Options } from '../api.js' */
/** @import { Commit, Damage, Listing, PromptSet, Session, SessionSummary, Setup, Stored, StreamEvent } from './types.js' */
import { ApiError, call, send, unreadable } from '../api.js';
import { jsonLines, parseExactly } from './json.js';

/** @param {string} name */
const pathOf = (name) => `promptsets/${encodeURIComponent(name)}`;

/** @param {string} id */
const sessionPath = (id) => `sandbox/sessions/${encodeURIComponent(id)}`;

/** @type {(etag: string | null) => Record<string, string>} */
const ifMatch = (etag) => (etag === null ? {} : { 'If-Match': etag });

/** @type {(method: string, path: string, options?: Options) => Promise<Stored>} */
async function callForSet(method, path, options) {
  const response = await send(method, path, options);
  const set = await response
    .text()
    .then(parseExactly)
    .catch(() => Promise.reject(unreadable(response)));
  // Tags are compared, so drop what a proxy adds when it compresses: `W/`, or `-gzip` at the end.
  const hash = response.headers.get('ETag')?.match(/"(\w+)/)?.[1];
  return { set, etag: hash ? `"${hash}"` : '*' };
}

/** @type {() => Promise<Setup>} */
export const setup = () => call('GET', 'sandbox');

/** @type {(signal: AbortSignal) => Promise<{models: string[]}>} */
export const models = (signal) => call('GET', 'sandbox/models', { signal });

/** @type {() => Promise<Listing>} */
export const list = () => call('GET', 'promptsets/');

/** @param {string} name */
export const get = (name) => callForSet('GET', pathOf(name));

/**
 * @param {string} name
 * @param {object} set
 * @param {string | null} etag Of the version to replace; null if there must be none.
 */
export const put = (name, set, etag) =>
  callForSet('PUT', pathOf(name), {
    json: JSON.stringify(set),
    headers: etag === null ? { 'If-None-Match': '*' } : ifMatch(etag),
  });

/** @type {(name: string, etag: string | null) => Promise<unknown>} */
export const remove = (name, etag) => send('DELETE', pathOf(name), { headers: ifMatch(etag) });

/** @type {(name: string, before?: string, signal?: AbortSignal) => Promise<{history: Commit[]}>} */
export const history = (name, before, signal) =>
  call('GET', `${pathOf(name)}/history${before ? `?before=${before}` : ''}`, { signal });

/** @type {(name: string, id: string) => Promise<PromptSet>} */
export const version = async (name, id) =>
  (await callForSet('GET', `${pathOf(name)}/history/${encodeURIComponent(id)}`)).set;

/** @type {(name: string, id: string, etag: string | null) => Promise<Stored>} */
export const restore = (name, id, etag) =>
  callForSet('POST', `${pathOf(name)}/restore`, {
    json: JSON.stringify({ id }),
    headers: ifMatch(etag),
  });

/** @type {(set: string, hidden: boolean, signal: AbortSignal) => Promise<{sessions: SessionSummary[], damaged: Damage[]}>} */
export const sessions = (set, hidden, signal) =>
  call('GET', `sandbox/sessions?set=${encodeURIComponent(set)}&hidden=${hidden}`, { signal });

/** @type {(id: string) => Promise<Session>} */
export const session = (id) => call('GET', sessionPath(id));

/** @type {(id: string) => Promise<unknown>} */
export const removeSession = (id) => send('DELETE', sessionPath(id));

/**
 * The events of a test or a chat, up to `done`. Any other end is thrown.
 * @param {'test' | 'chat'} kind
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<StreamEvent>}
 */
export async function* stream(kind, body, signal) {
  const response = await send('POST', `sandbox/${kind}`, { json: JSON.stringify(body), signal });
  if (!response.body) throw unreadable(response);
  try {
    for await (const event of jsonLines(response.body)) {
      if (event.type === 'error') throw new ApiError(event);
      yield event;
      if (event.type === 'done') return;
    }
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (error instanceof SyntaxError) throw unreadable(response);
  }
  const message = "The connection to the studio's server broke before the reply ended. Try again.";
  throw new ApiError({ code: 'unavailable', message });
}
