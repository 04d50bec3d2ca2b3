/** @import { SetDraft } from './draft.js' */
/** @import { Endpoint } from './endpoint.js' */
import { button, fill, h } from '../dom.js';
import { notice } from '../notices.js';

/** A set's model: one of the endpoint's, or any name typed by hand. */
export class ModelPicker {
  #draft;
  #endpoint;
  #typing = false;
  #select = h('select', { 'aria-label': 'Model' });
  #other = h('option', {}, 'Another…');
  #input = h('input', {
    'aria-label': 'Model',
    placeholder: 'Name of a model',
    spellcheck: 'false',
    autocomplete: 'off',
  });
  #back = button('List', () => this.#type(false), {
    class: 'button small quiet',
    'aria-label': 'Choose from the list of models',
  });
  #caption = h('span', { 'aria-hidden': 'true' }, 'Model');
  element = h('div', { class: 'model' }, this.#caption, this.#select, this.#input, this.#back);
  fault = h('div', { class: 'notices' });

  /**
   * @param {SetDraft} draft
   * @param {Endpoint} endpoint
   * @param {AbortSignal} signal
   */
  constructor(draft, endpoint, signal) {
    this.#draft = draft;
    this.#endpoint = endpoint;
    this.#select.disabled = this.#input.readOnly = draft.readOnly;
    this.#select.addEventListener('change', () => {
      if (this.#other.selected) this.#type(true);
      else draft.edit({ model: this.#select.value });
    });
    this.#input.addEventListener('input', () => draft.edit({ model: this.#input.value.trim() }));
    draft.addEventListener('change', () => this.#update(), { signal });
    endpoint.addEventListener('change', () => this.#listed(), { signal });
    this.#listed();
  }

  #focus() {
    (this.#input.hidden ? this.#select : this.#input).focus();
  }

  /** @param {boolean} typing */
  #type(typing) {
    this.#typing = typing;
    this.#offer();
    this.#focus();
  }

  #listed() {
    const { fault } = this.#endpoint;
    const hadFocus = this.fault.contains(document.activeElement);
    const retry = button('Try again', () => this.#endpoint.list());
    const title = 'The models could not be listed, so type the name of one.';
    fill(this.fault, fault && !this.#draft.readOnly && notice('warning', title, fault, retry));
    // A late list must not take the field from someone who is typing in it.
    this.#typing ||= document.activeElement === this.#input;
    this.#offer();
    if (hadFocus) this.#focus();
  }

  #offer() {
    const { models } = this.#endpoint;
    const { model } = this.#draft.fields;
    const unlisted = model ? `${model} (not listed)` : 'Choose a model';
    fill(
      this.#select,
      !models.includes(model) && h('option', { value: model }, unlisted),
      models.map((value) => h('option', { value }, value)),
      this.#other,
    );
    this.#select.value = this.#input.value = model;
    this.#select.hidden = this.#typing || models.length === 0;
    this.#input.hidden = !this.#select.hidden;
    this.#back.hidden = !this.#typing || models.length === 0;
  }

  #update() {
    const shown = this.#input.hidden ? this.#select.value : this.#input.value.trim();
    if (shown !== this.#draft.fields.model) this.#offer();
  }
}
