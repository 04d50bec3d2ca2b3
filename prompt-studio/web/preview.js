/** @import { Draft } from './draft.js' */
import { button, h } from './dom.js';
import { Rendered } from './rendered.js';

/** @type {WeakMap<Draft, string>} Pasted data may be private, so it is only kept in memory. */
const pasted = new WeakMap();

/** @param {Draft} draft Its pasted JSON, or null for the sample. */
export const previewData = (draft) => pasted.get(draft)?.trim() || null;

/** The draft's messages, for sample data or for data that the user pastes. */
export class Preview {
  #draft;
  #rendered;
  #data = h('textarea', { 'aria-label': 'Data as JSON', spellcheck: 'false', rows: 10 });
  #source = h('span', { class: 'hint' });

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
    this.#rendered = new Rendered(data, draft.target);
    this.element = this.#rendered.element;
  }

  update() {
    const { detail, text } = this.#draft;
    const data = previewData(this.#draft);
    this.#source.textContent =
      data === null ? 'Using the sample. Open to paste JSON.' : 'Using your JSON.';
    this.#rendered.update(detail.type, text, data);
  }

  stop() {
    this.#rendered.stop();
  }
}
