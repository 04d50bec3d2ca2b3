/** @import { Setup } from './types.js' */
import { h } from '../dom.js';
import { Latest } from '../latest.js';
import { notice } from '../notices.js';
import * as api from './api.js';

/** How long a new set waits for the list, to start with a model chosen; in milliseconds. */
const PATIENCE = 3000;

/** What the operator set up, and the endpoint's models. Fires `change` when their listing ends. */
export class Endpoint extends EventTarget {
  #requests = new Latest();
  /** @type {string[]} */
  models = [];
  /** @type {string | null} Why the models could not be listed. */
  fault = null;
  listing = false;

  /** @param {Setup} setup */
  constructor(setup) {
    super();
    this.setup = setup;
    if (setup.connected) this.list();
  }

  list() {
    /** @type {(models: string[], fault: string | null) => void} */
    const end = (models, fault) => {
      [this.models, this.fault, this.listing] = [models, fault, false];
      this.dispatchEvent(new Event('change'));
    };
    this.listing = true;
    this.#requests.run(api.models, {
      done: ({ models }) => end(models, models.length > 0 ? null : 'The endpoint has none.'),
      failed: ({ reason }) => end([], reason),
    });
  }

  async firstModel() {
    if (this.listing) {
      await new Promise((resolve) => {
        this.addEventListener('change', resolve, { once: true });
        setTimeout(resolve, PATIENCE);
      });
    }
    return this.models[0] ?? '';
  }

  /**
   * Why this user cannot reach a model, if they cannot.
   * @param {boolean} readOnly
   */
  obstacle(readOnly) {
    if (readOnly) {
      return h('p', { class: 'hint' }, 'You can read earlier runs and chats, but not start one.');
    }
    return !this.setup.connected && howToConnect();
  }
}

export const howToConnect = () =>
  notice(
    'info',
    'No model is connected.',
    'Sets can be edited and saved without one. To test and chat, start an OpenAI-compatible server, such as Ollama, and add its address to the command that starts the studio:',
    h('pre', {}, 'ollama serve\ntyped-prompt serve … --llm-url http://127.0.0.1:11434/v1'),
    h('small', {}, 'If it needs a key, set ', h('code', {}, 'TYPED_PROMPT_LLM_KEY'), '.'),
  );
