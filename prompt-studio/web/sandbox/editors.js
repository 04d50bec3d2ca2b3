/** @import { Draft } from '../draft.js' */
/** @import { Colour } from '../editor.js' */
/** @import { Field } from '../types.js' */
/** @import { SetDraft } from './draft.js' */
import { tokens } from '../api.js';
import { SYNTAX_NAMES } from '../assistant.js';
import { ask } from '../dialog.js';
import { button, fill, h } from '../dom.js';
import { Editor } from '../editor.js';
import { Problems } from '../problems.js';
import { jsonFault } from '../rendered.js';
import { Tabs } from '../tabs.js';
import { LABELS } from './set.js';

const PLACEHOLDER = '{{USER_MESSAGE}}';
const KEYS = /** @type {const} */ (['system_prompt', 'user_prompt', 'test_script', 'test_data']);

/** @type {Colour} */
const placeholders = async (text) =>
  Array.from(text.matchAll(/\{\{USER_MESSAGE\}\}/g), ({ index }) => ({
    start: index,
    end: index + PLACEHOLDER.length,
    kind: 'tag field',
  }));

/** A set's editors. With a catalog prompt, the first holds a template and is checked as one. */
export class Editors {
  #draft;
  #editors;
  #problems;
  /** @type {string | undefined} */
  #checked;
  #wrapping = h('span', { class: 'hint' });
  #dataFault = h('p', { class: 'verdict error', role: 'status' });

  /**
   * @param {SetDraft} draft
   * @param {Draft | null} prompt
   */
  constructor(draft, prompt) {
    this.#draft = draft;
    const syntax = prompt?.detail.syntax;
    /** @type {(key: KEYS[number], hint: string, colour?: Colour) => Editor} */
    const editor = (key, hint, colour = async () => []) => {
      const made = new Editor(LABELS[key], colour, (text) => draft.edit({ [key]: text }));
      made.input.readOnly = draft.readOnly;
      if (!draft.readOnly) made.input.placeholder = hint;
      return made;
    };
    this.#editors = {
      system_prompt: editor('system_prompt', 'How the model should behave', prompt ? tokens(prompt.detail.type) : undefined,
      ),
      user_prompt: editor('user_prompt', `Text around ${PLACEHOLDER}`, placeholders),
      test_script: editor('test_script', 'What a user might write'),
      test_data: editor('test_data', 'JSON for the fields. Left blank, the sample is used.'),
    };
    const { system_prompt, user_prompt, test_script } = this.#editors;
    const template = prompt && {
      user: draft.user,
      detail: prompt.detail,
      get text() {
        return draft.fields.system_prompt;
      },
    };
    // The server checks text only for those who may edit.
    this.#problems = template && !draft.readOnly ? new Problems(template, system_prompt) : null;

    /** @type {(key: KEYS[number], hint: string | HTMLElement, ...rest: (HTMLElement | undefined)[]) => HTMLElement} */
    const pane = (key, hint, ...rest) =>
      h('section', { class: 'pane source' }, h('header', {}, h('h2', {}, LABELS[key]), hint), rest);
    const kind = h('span', { class: 'hint' }, syntax && `A template: ${SYNTAX_NAMES[syntax]}`);
    this.element = h(
      'div',
      { class: prompt ? 'editors typed' : 'editors' },
      pane('system_prompt', kind, system_prompt.element, this.#problems?.element),
      pane('user_prompt', this.#wrapping, user_prompt.element),
      prompt ? this.#inputPane(prompt) : pane('test_script', '', test_script.element),
    );
    this.update();
  }

  update() {
    const { fields } = this.#draft;
    for (const key of KEYS) this.#editors[key].show(fields[key]);
    if (fields.system_prompt !== this.#checked) this.#problems?.check();
    this.#checked = fields.system_prompt;
    this.#wrapping.textContent = fields.user_prompt.includes(PLACEHOLDER)
      ? `The script replaces ${PLACEHOLDER}`
      : `Without ${PLACEHOLDER}, the script is appended`;
    const data = fields.test_data.trim();
    const fault = data && jsonFault(data);
    this.#dataFault.textContent = fault ? `Not a JSON object: ${fault}` : '';
    this.#editors.test_data.input.ariaInvalid = String(Boolean(fault));
  }

  stop() {
    this.#problems?.stop();
  }

  /** @param {Field} field */
  insert(field) {
    this.#problems?.assistant?.insert(field);
  }

  /** @param {Draft} prompt */
  #inputPane(prompt) {
    const { test_data, test_script } = this.#editors;
    const panel = h('div', { class: 'input' });
    const useSample = async () => {
      const sample = JSON.stringify(prompt.detail.sample_data, null, 2);
      const typed = ![sample, ''].includes(this.#draft.fields.test_data.trim());
      if (
        typed &&
        !(await ask('Replace your test data?', 'The sample takes its place.', 'Replace'))
      )
        return;
      this.#draft.edit({ test_data: sample });
    };
    const sample = button('Fill in the sample', useSample, { class: 'button small quiet' });
    /** @param {string} name */
    const open = (name) => {
      const isData = name === LABELS.test_data;
      tabs.select(name);
      sample.hidden = !isData || this.#draft.readOnly;
      fill(panel, isData ? [test_data.element, this.#dataFault] : test_script.element);
    };
    const tabs = new Tabs('Test input', [LABELS.test_data, LABELS.test_script], panel, open);
    open(LABELS.test_data);
    return h('section', { class: 'pane source' }, h('header', {}, tabs.element, sample), panel);
  }
}
