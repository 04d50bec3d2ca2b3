/** @import { Child } from '../dom.js' */
/** @import { Parse } from '../markdown/view.js' */
/** @import { Diagnostic } from '../types.js' */
/** @import { Figures, OfferedTool, Outcome, Said, StreamEvent, ToolCall } from './types.js' */
import { ApiError, markdown } from '../api.js';
import { button, counted, empty, fill, h } from '../dom.js';
import { TextView, verbatim } from '../markdown/view.js';
import { notice } from '../notices.js';
import { problemRow } from '../problems.js';
import { messageView, mistakeList, MOST_MESSAGES } from '../rendered.js';
import { capitalized } from '../text.js';
import { duration } from '../time.js';
import * as api from './api.js';
import { looksLikeJson } from './json.js';

const MOST_CALLS = 50;

const DOING = new Map([
  ['delta', 'Writing…'],
  ['reasoning', 'Thinking…'],
  ['retry', 'Waiting for a correction…'],
]);
const ENDINGS = {
  done: ['Done', 'in'],
  cut_off: ['Cut off', 'after'],
  stopped: ['Stopped', 'after'],
  failed: ['Failed', 'after'],
};
const CUT_OFF = new Map([
  ['length', 'The model reached its limit of tokens.'],
  ['content_filter', "The endpoint's content filter stopped it."],
]);

/** The last choice between raw and formatted text, which later replies start with. */
let prefersRaw = false;

/** One reply of a model, as it streams or as it was stored. */
export class Reply {
  #parse;
  #controller = new AbortController();
  #calls = 0;
  /** @type {TextView | null} */
  #text = null;
  /** @type {TextView[]} */
  #texts = [];
  /** @type {TextView | null} */
  #reasoning = null;
  #model = h('span', { class: 'hint name' });
  #status = h('span', { role: 'status' });
  #clock = h('span', { 'aria-hidden': 'true' });
  #figures = h('p', { class: 'figures' }, this.#status, this.#clock);
  #content = h('div', { class: 'content' });
  #copy = button('Copy', () => this.#copyText(), {
    class: 'button small quiet',
    'aria-label': 'Copy the reply',
    hidden: true,
  });
  #raw = button('Raw', () => this.#toggleRaw(), {
    class: 'button small quiet',
    title: 'Show the text as the model wrote it',
    'aria-pressed': String(prefersRaw),
    hidden: true,
  });

  /**
   * @param {string} title
   * @param {Parse} [parse]
   */
  constructor(title, parse = markdown) {
    /** @type {Parse} Markdown would take the backslashes and stars out of JSON. */
    this.#parse = (text) =>
      this.#raw.ariaPressed === 'true' || looksLikeJson(text) ? verbatim(text) : parse(text);
    this.element = h(
      'article',
      { class: 'card reply', 'aria-label': title },
      h('header', {}, h('strong', {}, title), this.#model, this.#raw, this.#copy, this.#figures),
      this.#content,
    );
  }

  /**
   * @param {'test' | 'chat'} kind
   * @param {object} body
   * @param {(event: StreamEvent) => void} onEvent Called after the event is shown.
   * @returns {Promise<Outcome>}
   */
  async stream(kind, body, onEvent) {
    const { signal } = this.#controller;
    const began = performance.now();
    const elapsed = () => performance.now() - began;
    const ticking = setInterval(() => (this.#clock.textContent = duration(elapsed())), 100);
    this.element.dataset.outcome = 'running';
    this.#say('Waiting for the model…');
    try {
      for await (const event of api.stream(kind, body, signal)) {
        // Whatever follows the text, such as "Done", waits until that is on show.
        if (event.type !== 'delta' && event.type !== 'reasoning') await this.#text?.paint();
        signal.throwIfAborted();
        this.#take(event);
        onEvent(event);
      }
      return 'done';
    } catch (thrown) {
      if (!signal.aborted) this.#content.append(failure(ApiError.from(thrown)));
      const outcome = signal.aborted ? 'stopped' : 'failed';
      this.end(outcome, { elapsed_ms: elapsed() });
      return outcome;
    } finally {
      clearInterval(ticking);
      this.#clock.remove();
      this.#controller.abort();
    }
  }

  /** The text of the model's last try. */
  get text() {
    return this.#texts.at(-1)?.text ?? '';
  }

  stop() {
    this.#controller.abort();
  }

  /**
   * @param {string} model
   * @param {Said} message A stored one.
   * @param {OfferedTool[]} [tools]
   */
  show(model, { content, tool_calls }, tools = []) {
    this.#model.textContent = model;
    if (content) this.#write(content);
    this.#text?.paint();
    for (const call of tool_calls ?? []) {
      this.#showCall({ ...call, options: tools.find(({ name }) => name === call.name)?.options });
    }
  }

  /** @param {HTMLElement} element Text that comes later goes below it. */
  add(element) {
    this.#text?.paint();
    this.#text = this.#reasoning = null;
    this.#content.append(element);
  }

  /**
   * @param {Outcome} outcome
   * @param {Figures & {error?: string}} figures A stored reply has its error here.
   */
  end(outcome, { elapsed_ms, first_token_ms, finish_reason, cut_off, usage, error }) {
    if (error) this.add(notice('error', 'Failed.', capitalized(error)));
    this.#text?.paint();
    const silent = !this.#content.querySelector(':scope > :not(.sent)');
    if (outcome === 'done' && silent) this.#content.append(empty('The reply is empty.'));
    const cause = CUT_OFF.get(finish_reason ?? '') ?? `The endpoint's reason: ${finish_reason}`;
    if (cut_off) this.add(notice('warning', 'The reply is cut off.', cause));
    const ending = outcome === 'done' && cut_off ? 'cut_off' : outcome;
    const [word, preposition] = ENDINGS[ending];
    const parts = [
      typeof elapsed_ms === 'number' ? `${word} ${preposition} ${duration(elapsed_ms)}` : word,
      typeof first_token_ms === 'number' && `first token ${duration(first_token_ms)}`,
      usage
        ? `${counted(usage.prompt_tokens, 'token')} in, ${usage.completion_tokens.toLocaleString('en')} out`
        : outcome === 'done' && 'tokens not reported',
    ];
    const pieces = parts.filter(Boolean).map((part) => h('span', {}, part));
    fill(
      this.#status,
      pieces.flatMap((piece, at) => (at > 0 ? [' · ', piece] : piece)),
    );
    this.element.dataset.outcome = ending;
  }

  /** @param {StreamEvent} event */
  #take(event) {
    if (event.type === 'start') this.#model.textContent = event.model;
    if (event.type === 'delta') this.#write(event.text);
    if (event.type === 'reasoning') this.#reason(event.text);
    if (event.type === 'tool_call') this.#showCall(event);
    if (event.type === 'done') this.end('done', event);
    const doing = event.type === 'waiting' ? capitalized(event.message) : DOING.get(event.type);
    if (doing) this.#say(doing);
  }

  /** @param {string} status */
  #say(status) {
    if (this.#status.textContent !== status) this.#status.textContent = status;
  }

  /** @param {string} text */
  #write(text) {
    if (!this.#text) {
      this.#text = new TextView('', this.#parse);
      this.#content.append(this.#text.element);
      this.#texts.push(this.#text);
      this.#raw.hidden = false;
      // Browsers offer the clipboard only on https and on the local machine.
      this.#copy.hidden = !navigator.clipboard;
    }
    this.#text.append(text);
  }

  #toggleRaw() {
    prefersRaw = this.#raw.ariaPressed !== 'true';
    this.#raw.ariaPressed = String(prefersRaw);
    for (const view of this.#texts) view.repaint();
  }

  async #copyText() {
    const copying = navigator.clipboard.writeText(this.text);
    this.#copy.textContent = await copying.then(
      () => 'Copied',
      () => 'Not copied',
    );
    setTimeout(() => (this.#copy.textContent = 'Copy'), 1500);
  }

  /** @param {string} text */
  #reason(text) {
    if (!this.#reasoning) {
      const view = (this.#reasoning = new TextView());
      this.#content.append(folded('Reasoning', () => view.element));
    }
    this.#reasoning.append(text);
  }

  /** @param {ToolCall} call */
  #showCall({ name, arguments: given, options = {} }) {
    if (++this.#calls === MOST_CALLS + 1) this.add(empty('Further tool calls are not shown.'));
    if (this.#calls > MOST_CALLS) return;
    const title = h(
      'p',
      {},
      h('span', { class: 'role' }, 'Tool call'),
      h('code', {}, name.slice(0, 200)),
      h('span', { class: 'badge' }, 'not run'),
    );
    const brief = given.length <= 2000;
    const view = () => new TextView(given, verbatim).element;
    const settings =
      Object.keys(options).length > 0 && h('small', {}, `Options: ${JSON.stringify(options)}`);
    this.add(
      h('div', { class: 'card call' }, title, brief ? view() : folded('Arguments', view), settings),
    );
  }
}

/**
 * @param {string} summary
 * @param {() => Child | Child[]} content Called when it is first opened.
 * @param {string} [kind]
 */
export function folded(summary, content, kind = '') {
  const inside = h('div');
  const details = h('details', { class: `folded ${kind}` }, h('summary', {}, summary), inside);
  details.addEventListener('toggle', () => fill(inside, content()), { once: true });
  return details;
}

/**
 * What the model was given.
 * @param {Said[]} messages
 * @param {string[]} tools
 */
export function sentView(messages, tools) {
  const offered = tools.length > 0 ? ` and ${counted(tools.length, 'tool')}` : '';
  const hidden = messages.length - MOST_MESSAGES;
  const cards = () =>
    h(
      'div',
      { class: 'messages' },
      messages
        .slice(0, MOST_MESSAGES)
        .map((one) => messageView(one, new TextView(one.content, verbatim).element)),
      hidden > 0 && empty(`${counted(hidden, 'more message')} not shown.`),
      tools.length > 0 && h('small', {}, `Tools: ${tools.join(', ')}`),
    );
  return folded(`Sent ${counted(messages.length, 'message')}${offered}`, cards, 'sent');
}

/** @param {Diagnostic[]} diagnostics */
export const problemList = (diagnostics) =>
  diagnostics.length > 0 &&
  h(
    'ul',
    { class: 'card found', 'aria-label': 'Problems' },
    diagnostics.map((one) => problemRow(one, null)),
  );

/** @param {ApiError} error */
function failure({ diagnostics, mistakes, reason }) {
  const text = diagnostics.length > 0 ? 'The template does not pass the check.' : reason;
  const details = problemList(diagnostics) || mistakeList(mistakes);
  return notice(
    'error',
    'Failed.',
    mistakes.length > 0 ? 'The test data does not fit.' : text,
    details,
  );
}
