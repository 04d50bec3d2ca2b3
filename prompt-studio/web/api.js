/** @import { Branch, Choice, Contents, Detail, Diagnostic, Message, Mistake, Question, Revision, Run, Target, Template, Tokens, User } from './types.js' */
/** @import { Colour } from './editor.js' */
import { OWN } from './targets.js';
import { capitalized } from './text.js';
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

  /** What to tell the user: a refused template's first error, or else the message. */
  get reason() {
    const first = this.diagnostics.find(({ severity }) => severity === 'error');
    return capitalized(first?.message ?? this.message);
  }

  /** @param {unknown} error */
  static from(error) {
    if (error instanceof ApiError) return error;
    return new ApiError({ code: 'unavailable', message: String(error) });
  }
}

/** Fires `unauthenticated` when the server does not know the caller. */
export const events = new EventTarget();

/** @typedef {{json?: string, headers?: Record<string, string>, signal?: AbortSignal}} Options */

/** @param {Response} response A proxy or the host application may answer in another format. */
export function unreadable({ status }) {
  const message = `The server's answer (status ${status}) could not be read.`;
  return new ApiError({ code: 'unavailable', message });
}

/**
 * Gives the response if it is a success, with its body unread.
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
export async function send(method, path, { json, headers: given, signal } = {}) {
  const headers = new Headers(given);
  const token = currentToken();
  if (token) headers.set('Authorization', `Bearer ${token}`);
  if (json) headers.set('Content-Type', 'application/json');

  const request = { method, headers, body: json, signal, cache: /** @type {const} */ ('no-store') };
  const response = await fetch(`api/v1/${path}`, request).catch(() => {
    throw new ApiError({ code: 'unavailable', message: 'The server cannot be reached.' });
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (token === currentToken()) events.dispatchEvent(new Event('unauthenticated'));
    throw new ApiError({ code: 'unauthenticated', message: 'You are not signed in.' });
  }
  const body = await response.json().catch(() => null);
  throw body?.error?.code ? new ApiError(body.error) : unreadable(response);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Omit<Options, 'headers'> & {base?: number}} [options]
 */
export async function call(method, path, { base, ...options } = {}) {
  const headers = base === undefined ? undefined : { 'If-Match': `"${base}"` };
  const response = await send(method, path, { ...options, headers });
  const body = await response.json().catch(() => null);
  if (!body) throw unreadable(response);
  return body;
}

/** @param {string} type */
const pathOf = (type, target = OWN) => `${target.path}prompts/${encodeURIComponent(type)}`;

/** @type {(signal: AbortSignal) => Promise<User>} */
export const me = (signal) => call('GET', 'me', { signal });

/** @type {(signal: AbortSignal, target: Target) => Promise<Contents>} */
export async function list(signal, target) {
  const read = (/** @type {string} */ path) => call('GET', target.path + path, { signal });
  const [{ prompts }, { orphans }] = await Promise.all([read('prompts/'), read('orphans/')]);
  return { prompts, orphans };
}

/** @type {(type: string, base: number, target: Target) => Promise<unknown>} */
export const removeOrphan = (type, base, target) =>
  send('DELETE', `${target.path}orphans/${encodeURIComponent(type)}`, {
    headers: { 'If-Match': `"${base}"` },
  });

/** @type {(type: string, target?: Target) => Promise<Detail>} */
export const get = (type, target) => call('GET', pathOf(type, target));

/** @type {(type: string, template: Template, base: number, target?: Target) => Promise<Detail>} */
export const save = (type, template, base, target) =>
  call('PUT', pathOf(type, target), { json: JSON.stringify(template), base });

/** @type {(type: string, base: number, target?: Target) => Promise<Detail>} */
export const reset = (type, base, target) => call('DELETE', pathOf(type, target), { base });

/** @type {(type: string, revision: number, base: number, target?: Target) => Promise<Detail>} */
export const rollback = (type, revision, base, target) =>
  call('POST', `${pathOf(type, target)}/rollback`, { json: JSON.stringify({ revision }), base });

/** @type {(type: string, rollout: {revision: number, percent: number, from_percent: number}, target: Target) => Promise<Detail>} */
export const publish = (type, rollout, target) =>
  call('POST', `${pathOf(type, target)}/publish`, { json: JSON.stringify(rollout) });

/** @type {(type: string, template: Template, signal: AbortSignal, target?: Target) => Promise<{diagnostics: Diagnostic[]}>} */
export const validate = (type, template, signal, target) =>
  call('POST', `${pathOf(type, target)}/validate`, { json: JSON.stringify(template), signal });

/**
 * @param {string} type
 * @param {string} prompt
 * @param {string | null} data Valid JSON. It is sent as typed, since parsing rounds large integers.
 * @param {number | null} budget
 * @param {AbortSignal} signal
 * @param {Target} [target]
 * @returns {Promise<{messages: Message[], tokens: Tokens}>}
 */
export function preview(type, prompt, data, budget, signal, target) {
  const json = `{"prompt":${JSON.stringify(prompt)},"budget":${budget},"data":${data}}`;
  return call('POST', `${pathOf(type, target)}/preview`, { json, signal });
}

/**
 * @param {string} type
 * @param {number} limit
 * @param {number | undefined} before
 * @param {AbortSignal} signal
 * @param {Target} [target]
 * @returns {Promise<{revisions: Revision[]}>}
 */
export function history(type, limit, before, signal, target) {
  const query = `limit=${limit}${before === undefined ? '' : `&before=${before}`}`;
  return call('GET', `${pathOf(type, target)}/history?${query}`, { signal });
}

/** @type {(before: string, after: string) => Promise<Run[]>} */
export const diff = (before, after) =>
  call('POST', 'page/diff', { json: JSON.stringify({ before, after }) });

/** @type {(original: string, ours: string, theirs: string) => Promise<{prompt: string, has_conflicts: boolean}>} */
export const merge = (original, ours, theirs) =>
  call('POST', 'page/merge', { json: JSON.stringify({ original, ours, theirs }) });

/** @type {(text: string) => Promise<Branch[]>} */
export const markdown = async (text) =>
  text ? call('POST', 'page/markdown', { json: JSON.stringify({ text }) }) : [];

/** @type {(type: string) => Colour} */
export const tokens = (type) => async (text, signal) => {
  /** @type {[number, number, string][]} */
  const all = await call('POST', 'page/tokens', { json: JSON.stringify({ type, text }), signal });
  return all.map(([start, end, kind]) => ({ start, end, kind }));
};

/** @type {(type: string, text: string, offset: number, question: Question, signal?: AbortSignal) => Promise<Choice[]>} */
export const assist = (type, text, offset, question, signal) =>
  call('POST', 'page/assist', { json: JSON.stringify({ type, text, offset, question }), signal });
