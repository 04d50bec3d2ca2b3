/** @import { Detail, Diagnostic, Message, Mistake, Revision, Summary, User } from './types.js' */
import { currentToken } from './token.js';

export class ApiError extends Error {
  /**
   * @param {{code: string, message: string, diagnostics?: Diagnostic[], mistakes?: Mistake[]}} error
   */
  constructor({ code, message, diagnostics = [], mistakes = [] }) {
    super(message);
    this.code = code;
    this.diagnostics = diagnostics;
    this.mistakes = mistakes;
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof ApiError) return error;
    return new ApiError({ code: 'unavailable', message: String(error) });
  }
}

/** Fires `unauthenticated` when the server does not know the caller. */
export const events = new EventTarget();

/**
 * @param {string} method
 * @param {string} path
 * @param {{json?: string, base?: number, signal?: AbortSignal}} [options]
 */
async function call(method, path, { json, base, signal } = {}) {
  const headers = new Headers();
  const token = currentToken();
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (json) headers.set('Content-Type', 'application/json');
  if (base !== undefined) headers.set('If-Match', `"${base}"`);

  const request = { method, headers, body: json, signal, cache: /** @type {const} */ ('no-store') };
  const response = await fetch(`api/v1/${path}`, request).catch(() => {
    throw new ApiError({ code: 'unavailable', message: 'The server cannot be reached.' });
  });
  // A proxy or the host application may answer in another format.
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  if (response.status === 401) {
    if (token === currentToken()) events.dispatchEvent(new Event('unauthenticated'));
    throw new ApiError({ code: 'unauthenticated', message: 'You are not signed in.' });
  }
  const message = `The server's answer (status ${response.status}) could not be read.`;
  throw new ApiError(body?.error?.code ? body.error : { code: 'unavailable', message });
}

/** @param {string} type */
const pathOf = (type) => `prompts/${encodeURIComponent(type)}`;

/** @type {(signal: AbortSignal) => Promise<User>} */
export const me = (signal) => call('GET', 'me', { signal });

/** @type {(signal: AbortSignal) => Promise<{prompts: Summary[]}>} */
export const list = (signal) => call('GET', 'prompts/', { signal });

/** @type {(type: string) => Promise<Detail>} */
export const get = (type) => call('GET', pathOf(type));

/** @type {(type: string, prompt: string, base: number) => Promise<Detail>} */
export const save = (type, prompt, base) =>
  call('PUT', pathOf(type), { json: JSON.stringify({ prompt }), base });

/** @type {(type: string, base: number) => Promise<Detail>} */
export const reset = (type, base) => call('DELETE', pathOf(type), { base });

/** @type {(type: string, revision: number, base: number) => Promise<Detail>} */
export const rollback = (type, revision, base) =>
  call('POST', `${pathOf(type)}/rollback`, { json: JSON.stringify({ revision }), base });

/** @type {(type: string, prompt: string, signal: AbortSignal) => Promise<{diagnostics: Diagnostic[]}>} */
export const validate = (type, prompt, signal) =>
  call('POST', `${pathOf(type)}/validate`, { json: JSON.stringify({ prompt }), signal });

/**
 * @param {string} type
 * @param {string} prompt
 * @param {string | null} data Valid JSON. It is sent as typed, since parsing rounds large integers.
 * @param {AbortSignal} signal
 * @returns {Promise<{messages: Message[]}>}
 */
export function preview(type, prompt, data, signal) {
  const json = `{"prompt":${JSON.stringify(prompt)}${data === null ? '' : `,"data":${data}`}}`;
  return call('POST', `${pathOf(type)}/preview`, { json, signal });
}

/**
 * @param {string} type
 * @param {number} limit
 * @param {number | undefined} before
 * @param {AbortSignal} signal
 * @returns {Promise<{revisions: Revision[]}>}
 */
export function history(type, limit, before, signal) {
  const query = `limit=${limit}${before === undefined ? '' : `&before=${before}`}`;
  return call('GET', `${pathOf(type)}/history?${query}`, { signal });
}
