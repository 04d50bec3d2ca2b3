/** @import { SetDraft } from './draft.js' */
/** @import { Options, Tool } from './types.js' */
import { button, empty, fill, h, prose, uniqueId } from '../dom.js';
import { canonical, isObject, parseExactly } from './json.js';
import { folded } from './reply.js';

/** A set's tool switches and options. The set holds only what the user changed. */
export class ToolsPanel {
  #draft;
  #defined;
  /** @type {string | undefined} The set's tools as the controls have them. */
  #shown;
  element = h('div', { class: 'tools' });

  /**
   * @param {SetDraft} draft
   * @param {Tool[]} defined
   */
  constructor(draft, defined) {
    this.#draft = draft;
    this.#defined = defined;
  }

  update() {
    const { tools } = this.#draft.fields;
    if (canonical(tools) === this.#shown) return;
    this.#shown = canonical(tools);
    const strangers = Object.keys(tools).filter(
      (id) => !this.#defined.some(({ name }) => name === id),
    );
    const lead = 'The model is offered the tools that are on. Its calls are shown, and never run.';
    const none = empty('');
    fill(
      none,
      prose('This server defines no tools. Its operator can add them with `--tools FILE`.'),
    );
    const kept = `Kept in the set, but not defined on this server: ${strangers.join(', ')}.`;
    fill(
      this.element,
      this.#defined.length > 0 ? h('p', { class: 'hint' }, lead) : none,
      this.#defined.map((tool) => this.#card(tool)),
      strangers.length > 0 && h('small', {}, kept),
    );
  }

  /** @type {(name: string, tools?: Record<string, Options>) => Options} */
  #own = (name, tools = this.#draft.fields.tools) =>
    Object.hasOwn(tools, name) && isObject(tools[name]) ? tools[name] : {};

  /**
   * @param {string} name
   * @param {string} key
   * @param {unknown} value Undefined gives the key back to the server's setting.
   */
  #set(name, key, value) {
    const own = { ...this.#own(name), [key]: value };
    if (value === undefined) delete own[key];
    const tools = { ...this.#draft.fields.tools, [name]: own };
    if (Object.keys(own).length === 0) delete tools[name];
    this.#shown = canonical(tools);
    this.#draft.edit({ tools });
  }

  /** @param {Tool} tool */
  #card({ name, description, parameters, enabled, options }) {
    const { readOnly } = this.#draft;
    const own = this.#own(name);
    const toggle = h('input', {
      type: 'checkbox',
      role: 'switch',
      id: uniqueId(),
      checked: Boolean(own.enabled ?? enabled),
      disabled: readOnly,
    });
    toggle.addEventListener('change', () => {
      const untouched =
        toggle.checked === enabled && !('enabled' in this.#own(name, this.#draft.saved.tools));
      this.#set(name, 'enabled', untouched ? undefined : toggle.checked);
    });
    const keys = Object.keys({ ...options, ...own }).filter((key) => key !== 'enabled');
    return h(
      'section',
      { class: 'card tool', 'aria-label': name },
      h('header', {}, h('label', { for: toggle.id }, h('code', {}, name)), toggle),
      description && h('small', {}, prose(description)),
      keys.map((key) => this.#option(name, key, options ?? {})),
      folded('Parameters', () => h('pre', {}, JSON.stringify(parameters, null, 2))),
    );
  }

  /**
   * Text is edited as it is, and any other value as JSON.
   * @param {string} name
   * @param {string} key
   * @param {Options} defaults
   */
  #option(name, key, defaults) {
    const { readOnly } = this.#draft;
    const isOwn = () => Object.hasOwn(this.#own(name), key);
    const value = () => (isOwn() ? this.#own(name)[key] : defaults[key]);
    const fault = h('small', { class: 'fault', role: 'status', id: uniqueId() });
    const input = h('input', { id: uniqueId(), spellcheck: 'false', 'aria-describedby': fault.id });
    let kind = 'json';
    const show = () => {
      const shown = value();
      const isText = typeof shown === 'string' && !/[\r\n]/.test(shown);
      kind = typeof shown === 'boolean' ? 'flag' : isText ? 'text' : 'json';
      input.type = kind === 'flag' ? 'checkbox' : 'text';
      input.checked = shown === true;
      input.value = isText ? shown : (JSON.stringify(shown) ?? '');
      input[kind === 'flag' ? 'disabled' : 'readOnly'] = readOnly;
      judge('');
    };
    /** @param {string} message */
    const judge = (message) => {
      fault.textContent = message;
      input.ariaInvalid = String(message !== '');
      reset.hidden = readOnly || !(isOwn() || message);
    };
    const giveBack = () => {
      this.#set(name, key, undefined);
      show();
      input.focus();
    };
    const reset = button('Reset', giveBack, {
      class: 'button small quiet',
      'aria-label': `Reset ${key}`,
    });
    input.addEventListener('input', () => {
      let typed = kind === 'flag' ? input.checked : input.value;
      try {
        if (kind === 'json') typed = parseExactly(input.value);
      } catch {
        return judge(
          `This is not JSON, so the set still has ${JSON.stringify(value()) ?? 'none'}.`,
        );
      }
      this.#set(name, key, typed);
      judge('');
    });
    show();
    return h('div', { class: 'option' }, h('label', { for: input.id }, key), input, reset, fault);
  }
}
