/** @import { Message, Mistake } from './types.js' */
/** @import { Child } from './dom.js' */
import * as api from './api.js';
import { counted, empty, fill, h, prose } from './dom.js';
import { Latest, TYPING_PAUSE } from './latest.js';

/** A loop can give thousands of messages, too many to lay out while the user types. */
export const MOST_MESSAGES = 200;

/** A template as the messages that a model would get. */
export class Rendered {
  #requests = new Latest();
  #fault = h('div', { role: 'status' });
  #messages = h('div', { class: 'messages' });

  /** @param {Child} lead What stands above the messages. */
  constructor(lead) {
    this.element = h('div', { class: 'preview' }, lead, this.#fault, this.#messages);
  }

  /**
   * @param {string} type
   * @param {string} text
   * @param {string | null} data JSON as typed, or null for the sample.
   */
  update(type, text, data) {
    const fault = data === null ? null : jsonFault(data);
    if (fault) {
      this.stop();
      this.#fail('The data is not a JSON object.', [{ path: '', message: fault, help: null }]);
      return;
    }
    this.#requests.run((signal) => api.preview(type, text, data, signal), {
      delay: this.#messages.hasChildNodes() || this.#fault.hasChildNodes() ? TYPING_PAUSE : 0,
      done: ({ messages }) => this.#show(messages),
      failed: ({ code, message, mistakes, diagnostics }) => {
        // A render that passes a limit is reported nowhere else.
        const unlisted = diagnostics.find(({ kind }) => kind === 'rendering_failed');
        if (mistakes.length > 0) this.#fail('The data does not fit this prompt.', mistakes);
        else if (code === 'invalid_body' && !unlisted) this.#pause();
        else this.#fail(`No preview: ${unlisted?.message ?? message}`);
      },
    });
  }

  stop() {
    this.#requests.cancel();
  }

  /** @param {Message[]} messages */
  #show(messages) {
    const hidden = messages.length - MOST_MESSAGES;
    fill(this.#fault);
    this.#messages.classList.remove('stale');
    fill(
      this.#messages,
      messages.slice(0, MOST_MESSAGES).map((one) => messageView(one, h('pre', {}, one.content))),
      messages.length === 0 && empty('With this data the template gives no messages.'),
      hidden > 0 && empty(`${counted(hidden, 'more message')} not shown.`),
    );
  }

  #pause() {
    fill(this.#fault, h('p', { class: 'paused' }, 'Paused until the errors are fixed'));
    this.#messages.classList.add('stale');
  }

  /**
   * @param {string} reason
   * @param {Mistake[]} mistakes
   */
  #fail(reason, mistakes = []) {
    fill(this.#fault, h('div', { class: 'notice warning' }, reason, mistakeList(mistakes)));
    this.#messages.classList.add('stale');
  }
}

/** @param {Mistake[]} mistakes */
export function mistakeList(mistakes) {
  const items = mistakes.map(({ path, message, help }) =>
    h('li', {}, path && [h('code', {}, path), ': '], prose(help ? `${message}; ${help}` : message)),
  );
  return items.length > 0 && h('ul', {}, items);
}

/** @param {string} json */
export function jsonFault(json) {
  try {
    JSON.parse(json);
    return json.startsWith('{') ? null : 'write an object with a key for each field';
  } catch (error) {
    return /** @type {SyntaxError} */ (error).message;
  }
}

/**
 * @param {{role: string, cache?: boolean}} message
 * @param {Child} content
 */
export function messageView({ role, cache }, content) {
  return h(
    'article',
    { class: 'card', 'data-role': role, 'aria-label': `${role} message` },
    h(
      'header',
      {},
      h('span', { class: 'role' }, role),
      cache && h('span', { class: 'badge' }, 'cache point'),
    ),
    content,
  );
}
