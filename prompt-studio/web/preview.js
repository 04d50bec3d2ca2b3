/** @import { Message, Mistake } from './types.js' */
/** @import { Draft } from './draft.js' */
import * as api from './api.js';
import { button, counted, empty, fill, h, prose } from './dom.js';
import { Latest, TYPING_PAUSE } from './latest.js';

/** A loop can give thousands of messages, too many to lay out while the user types. */
const MOST_MESSAGES = 200;

/** @type {WeakMap<Draft, string>} Pasted data may be private, so it is only kept in memory. */
const pasted = new WeakMap();

/** The draft as the messages that a model would get. */
export class Preview {
  #draft;
  #requests = new Latest();
  #data = h('textarea', { 'aria-label': 'Data as JSON', spellcheck: 'false', rows: 10 });
  #source = h('span', { class: 'hint' });
  #fault = h('div', { role: 'status' });
  #messages = h('div', { class: 'messages' });

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    const sample = JSON.stringify(draft.detail.sample_data, null, 2);
    this.#data.value = pasted.get(draft) ?? sample;
    this.#data.addEventListener('input', () => {
      pasted.set(draft, this.#data.value);
      this.update();
    });
    const useSample = () => {
      pasted.delete(draft);
      this.#data.value = sample;
      this.update();
    };
    const data = h(
      'details',
      { class: 'card data' },
      h('summary', {}, 'Data ', this.#source),
      this.#data,
      button('Use the sample', useSample, { class: 'button small' }),
    );
    this.element = h('div', { class: 'preview' }, data, this.#fault, this.#messages);
  }

  update() {
    const { detail, text } = this.#draft;
    const data = pasted.get(this.#draft)?.trim() || null;
    this.#source.textContent =
      data === null ? 'Using the sample. Open to paste JSON.' : 'Using your JSON.';
    const fault = data === null ? null : jsonFault(data);
    if (fault) {
      this.stop();
      this.#fail('The data is not a JSON object.', [{ path: '', message: fault, help: null }]);
      return;
    }
    this.#requests.run((signal) => api.preview(detail.type, text, data, signal), {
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
      messages.slice(0, MOST_MESSAGES).map(messageView),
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
    const items = mistakes.map(({ path, message, help }) =>
      h(
        'li',
        {},
        path && [h('code', {}, path), ': '],
        prose(help ? `${message}; ${help}` : message),
      ),
    );
    fill(
      this.#fault,
      h('div', { class: 'notice warning' }, reason, items.length > 0 && h('ul', {}, items)),
    );
    this.#messages.classList.add('stale');
  }
}

/** @param {string} json */
function jsonFault(json) {
  try {
    JSON.parse(json);
    return json.startsWith('{') ? null : 'write an object with a key for each field';
  } catch (error) {
    return /** @type {SyntaxError} */ (error).message;
  }
}

/** @param {Message} message */
function messageView({ role, content, cache }) {
  return h(
    'article',
    { class: 'card', 'data-role': role, 'aria-label': `${role} message` },
    h(
      'header',
      {},
      h('span', { class: 'role' }, role),
      cache && h('span', { class: 'badge' }, 'cache point'),
    ),
    h('pre', {}, content),
  );
}
