/** @import { Editor } from './editor.js' */
/** @import { Choice, Field, Question } from './types.js' */
import * as api from './api.js';
import { fill, h, prose, uniqueId } from './dom.js';
import { Latest } from './latest.js';

export const SYNTAX_NAMES = {
  angle: 'Go style with << >>',
  go: 'Go style with {{ }}',
  jinja: 'Jinja',
};

/** How long the keys, and the pointer, must rest before the server is asked, in milliseconds. */
const [KEY_PAUSE, POINTER_PAUSE] = [60, 400];
/** Keys after which a name may be under way. */
const BEGINS_A_NAME = /^[\p{L}\p{N}_.$|"']$/u;
/** @type {Record<string, Question>} With Ctrl or ⌘. */
const SHORTCUTS = { ' ': 'complete', i: 'describe', '.': 'fix' };

/** @param {string} name */
const fold = (name) => name.replaceAll(/[_.]/g, '').toLowerCase();

/** Completion, types and fixes in a template's editor. The server works them all out. */
export class Assistant {
  #editor;
  #type;
  #requests = new Latest();
  /** @type {Choice[]} */
  #choices = [];
  #active = 0;
  /** The place in the text that the popup is about. */
  #anchor = 0;
  #popup = h('div', { class: 'assistant', hidden: true });
  /** Settles when every field that was chosen is in the text. */
  inserted = Promise.resolve();

  /**
   * @param {Editor} editor
   * @param {string} type The prompt.
   */
  constructor(editor, type) {
    this.#editor = editor;
    this.#type = type;
    const { input, element } = editor;
    element.append(this.#popup);
    input.ariaAutoComplete = 'list';
    input.ariaKeyShortcuts = 'Control+Space Control+I Control+.';
    input.addEventListener('keydown', (event) => this.#press(event));
    input.addEventListener('input', (event) => {
      const { data, inputType, isComposing } = /** @type {InputEvent} */ (event);
      const goesOn = inputType === 'deleteContentBackward' && this.#choices.length > 0;
      this.close();
      if (!isComposing && (goesOn || BEGINS_A_NAME.test(data ?? ''))) this.#complete(false);
    });
    input.addEventListener('pointermove', (event) => this.#point(event));
    input.addEventListener('pointerleave', () => this.#choices.length > 0 || this.#hide());
    for (const name of ['blur', 'pointerdown']) input.addEventListener(name, () => this.#hide());
    // The editor also scrolls by itself, when the list of problems grows.
    element.addEventListener('scroll', () => this.#popup.hidden || this.#place());
    // The editor keeps the focus.
    this.#popup.addEventListener('mousedown', (event) => event.preventDefault());
  }

  close() {
    this.#requests.cancel();
    this.#hide();
  }

  /** @param {boolean} saysIfNone Offers the fixes for the problems on the cursor's line. */
  offerFixes(saysIfNone) {
    const offset = this.#editor.input.selectionStart;
    this.#ask('fix', offset, saysIfNone, (fixes) => {
      if (fixes.length > 0) this.#offer('Fixes', fixes, offset);
      else if (saysIfNone) this.#tell(offset, 'There is no fix for this line.');
    });
  }

  /** @param {Field} field It takes the place of the selection. */
  insert(field) {
    this.inserted = this.inserted.then(() => this.#insert(field));
  }

  /** @type {(field: Field) => Promise<void>} */
  async #insert(field) {
    const { path, conditions } = field;
    const { input } = this.#editor;
    const { value, selectionStart: start, selectionEnd: end } = input;
    const rest = value.slice(0, start) + value.slice(end);
    this.close();
    try {
      const [choice] = await api.assist(this.#type, rest, start, { insert: { path, conditions } });
      if (input.value !== value) return await this.#insert(field);
      if (!choice) return this.#tell(start, `\`${path}\` cannot be read at the cursor.`);
      const [edit] = choice.edits;
      // From inside a tag, it goes after that tag, and the selection stays.
      const after = edit.start + end - start;
      const range = edit.start === start ? { start, end } : { start: after, end: after };
      this.#editor.apply([{ ...range, text: edit.text }]);
    } catch (thrown) {
      this.#tell(start, `Not inserted: ${api.ApiError.from(thrown).message}`);
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, ctrlKey, metaKey, altKey, shiftKey, isComposing } = event;
    if (isComposing || altKey || ['Control', 'Meta', 'Shift'].includes(key)) return;
    const question = (ctrlKey || metaKey) && !shiftKey && SHORTCUTS[key];
    const count = shiftKey ? 0 : this.#choices.length;
    if (question === 'complete') this.#complete(true);
    else if (question === 'describe') this.#describe(this.#editor.input.selectionStart, true);
    else if (question === 'fix') this.offerFixes(true);
    else if (count && key === 'ArrowDown') this.#activate((this.#active + 1) % count);
    else if (count && key === 'ArrowUp') this.#activate((this.#active + count - 1) % count);
    else if (count && ['Enter', 'Tab'].includes(key)) this.#accept(this.#choices[this.#active]);
    else if (key === 'Escape' && !this.#popup.hidden) this.close();
    else return key === 'Backspace' || this.close();
    event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY, buttons, pointerType }) {
    if (this.#choices.length > 0 || buttons || pointerType !== 'mouse') return;
    this.#hide();
    const place = document.caretPositionFromPoint?.(clientX, clientY);
    if (place && place.offsetNode === this.#editor.input) this.#describe(place.offset, false);
  }

  /** @param {boolean} isAskedFor */
  #complete(isAskedFor) {
    const { value, selectionEnd: offset, readOnly } = this.#editor.input;
    if (readOnly) return;
    this.#ask('complete', offset, isAskedFor, (names) => {
      const start = names[0]?.edits[0].start ?? offset;
      const typed = value.slice(start, offset);
      const having = names.filter(({ label }) => fold(label).includes(fold(typed)));
      const begins = (/** @type {Choice} */ { label }) => +fold(label).startsWith(fold(typed));
      having.sort((a, b) => begins(b) - begins(a));
      // After a whole name, Enter must still begin a line.
      if (!isAskedFor && having.some(({ label }) => label === typed)) return;
      if (having.length > 0) this.#offer('Completions', having, start);
      else if (isAskedFor) this.#tell(offset, 'No name fits here.');
    });
  }

  /** @type {(offset: number, isAskedFor: boolean) => void} */
  #describe(offset, isAskedFor) {
    this.#ask('describe', offset, isAskedFor, ([name]) => {
      if (name?.detail) {
        this.#tell(name.edits[0].start, `\`${name.label}\`: ${name.detail}`, name.documentation);
      } else if (isAskedFor) this.#tell(offset, 'Nothing here has a type.');
    });
  }

  /** @type {(question: Question, offset: number, isAskedFor: boolean, done: (choices: Choice[]) => void) => void} */
  #ask(question, offset, isAskedFor, done) {
    const { input } = this.#editor;
    const text = input.value;
    this.#requests.run((signal) => api.assist(this.#type, text, offset, question, signal), {
      delay: isAskedFor ? 0 : question === 'describe' ? POINTER_PAUSE : KEY_PAUSE,
      done: (choices) => {
        const isWanted = question === 'describe' || document.activeElement === input;
        if (input.value === text && isWanted) done(choices);
      },
      failed: ({ message }) => isAskedFor && this.#tell(offset, message),
    });
  }

  /** @type {(label: string, choices: Choice[], offset: number) => void} */
  #offer(label, choices, offset) {
    const options = choices.map((choice) => {
      const parts = [h('span', {}, prose(choice.label)), h('small', {}, choice.detail)];
      const option = h('li', { role: 'option', id: uniqueId() }, parts);
      option.addEventListener('click', () => this.#accept(choice));
      return option;
    });
    const list = h('ul', { role: 'listbox', id: uniqueId(), 'aria-label': label }, options);
    this.#showAt(offset, [list, h('p', { class: 'hint' })]);
    this.#choices = choices;
    this.#editor.input.setAttribute('aria-controls', list.id);
    this.#activate(0);
  }

  /** @param {number} at */
  #activate(at) {
    this.#active = at;
    const options = this.#popup.querySelectorAll('li');
    options.forEach((option, index) => (option.ariaSelected = String(index === at)));
    const list = /** @type {HTMLElement} */ (options[at].parentElement);
    list.scrollTop = options[at].offsetTop - list.clientHeight / 2;
    this.#editor.input.setAttribute('aria-activedescendant', options[at].id);
    const about = /** @type {HTMLElement} */ (list.nextElementSibling);
    fill(about, prose(this.#choices[at].documentation));
  }

  /** @param {Choice} choice */
  #accept({ edits }) {
    if (!this.#editor.input.readOnly) this.#editor.apply(edits);
    this.close();
  }

  /** @type {(offset: number, text: string, more?: string) => void} */
  #tell(offset, text, more = '') {
    const lines = [h('p', {}, prose(text)), h('p', { class: 'hint' }, prose(more))];
    this.#showAt(offset, [h('div', { role: 'status' }, lines)]);
  }

  /** @type {(offset: number, content: HTMLElement[]) => void} */
  #showAt(offset, content) {
    this.#hide();
    this.#anchor = offset;
    fill(this.#popup, content);
    this.#popup.hidden = false;
    this.#place();
  }

  #place() {
    const [popup, box] = [this.#popup, this.#editor.boxAt(this.#anchor)];
    // It stays at the editor's edge when its line is scrolled away.
    const view = this.#editor.element.getBoundingClientRect();
    const within = (/** @type {number} */ y) => Math.max(view.top, Math.min(y, view.bottom));
    const [left, top, bottom] = [box.left, within(box.top), within(box.bottom)];
    const isAbove = bottom > innerHeight * 0.6;
    popup.style.left = `${Math.max(0, Math.min(left, innerWidth - popup.offsetWidth))}px`;
    popup.style.top = isAbove ? '' : `${bottom + 4}px`;
    popup.style.bottom = isAbove ? `${innerHeight - top + 4}px` : '';
  }

  #hide() {
    this.#choices = [];
    this.#popup.hidden = true;
    this.#editor.input.removeAttribute('aria-activedescendant');
    this.#editor.input.removeAttribute('aria-controls');
  }
}
