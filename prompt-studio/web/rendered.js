/** @import { Message, Mistake, Target, Tokens } from './types.js' */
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
  #total = h('div', { class: 'hint cuts' });
  #budget = h('input', { type: 'number', min: 0, step: 1, placeholder: 'none' });
  #repeat = () => {};

  #target;

  /**
   * @param {Child} lead What stands above the messages.
   * @param {Target} [target]
   */
  constructor(lead, target) {
    this.#target = target;
    const budget = h('label', { class: 'hint budget' }, 'Token budget', this.#budget);
    this.#budget.addEventListener('input', () => this.#repeat());
    const parts = [lead, budget, this.#fault, this.#total, this.#messages];
    this.element = h('div', { class: 'preview' }, parts);
  }

  /**
   * @param {string} type
   * @param {string} text
   * @param {string | null} data JSON as typed, or null for the sample.
   */
  update(type, text, data) {
    this.#repeat = () => this.update(type, text, data);
    const fault = data === null ? null : jsonFault(data);
    if (fault) {
      this.stop();
      this.#fail('The data is not a JSON object.', [{ path: '', message: fault, help: null }]);
      return;
    }
    const budget = this.#budget.value === '' ? null : this.#budget.valueAsNumber;
    if (!this.#budget.validity.valid || !Number.isSafeInteger(budget ?? 0)) {
      this.stop();
      this.#fail('The budget must be a whole number of tokens, or empty.');
      return;
    }
    this.#requests.run((signal) => api.preview(type, text, data, budget, signal, this.#target), {
      delay: this.#messages.hasChildNodes() || this.#fault.hasChildNodes() ? TYPING_PAUSE : 0,
      done: ({ messages, tokens }) => this.#show(messages, tokens),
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

  /**
   * @param {Message[]} messages
   * @param {Tokens} tokens
   */
  #show(messages, tokens) {
    const isEstimate = tokens.tokenizer === 'estimate';
    const cost = (/** @type {number} */ count) =>
      `${isEstimate ? 'about ' : ''}${counted(count, 'token')}`;
    const total = tokens.messages.reduce((sum, count) => sum + count, 0);
    fill(
      this.#total,
      `${cost(total)} in all${isEstimate ? '' : `, by ${tokens.tokenizer}`}`,
      tokens.cuts.length > 0 && h('ul', {}, tokens.cuts.map((cut) => h('li', {}, cut.summary))),
    );
    const hidden = messages.length - MOST_MESSAGES;
    fill(this.#fault);
    this.#messages.classList.remove('stale');
    fill(
      this.#messages,
      messages
        .slice(0, MOST_MESSAGES)
        .map((one, at) => messageView(one, h('pre', {}, one.content), cost(tokens.messages[at]))),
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
    fill(this.#total);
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
 * @param {string} [cost]
 */
export function messageView({ role, cache }, content, cost) {
  return h(
    'article',
    { class: 'card', 'data-role': role, 'aria-label': `${role} message` },
    h(
      'header',
      {},
      h('span', { class: 'role' }, role),
      cache && h('span', { class: 'badge' }, 'cache point'),
      cost && h('span', { class: 'hint tokens' }, cost),
    ),
    content,
  );
}
