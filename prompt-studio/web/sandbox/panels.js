/** @import { Draft } from '../draft.js' */
/** @import { Field } from '../types.js' */
/** @import { Bench } from './sandbox.js' */
import { DiffPanel, diffView } from '../diff-view.js';
import { fill, h } from '../dom.js';
import { fieldsPanel } from '../fields.js';
import { Rendered } from '../rendered.js';
import { Tabs } from '../tabs.js';
import { SetHistory } from './history.js';
import { setDiff } from './set-diff.js';
import { ToolsPanel } from './tools.js';

/** Outlives one screen, so that moving to another set keeps the panel. */
let chosen = 'Run';

/** The panels beside the editors. Of those that follow the text, only the one on show does work. */
export class Panels {
  #draft;
  #prompt;
  #tools;
  #history;
  #panels;
  #tabs;
  #diff = new DiffPanel(h('div', { class: 'changes' }), () => this.#changes());
  #panel = h('div', { class: 'panel', tabindex: 0 });
  #preview = new Rendered(
    h('small', {}, 'The template with the test data. The wrapper and the script follow it.'),
  );

  /**
   * @param {Bench} bench
   * @param {Draft | null} prompt
   * @param {{insert: (field: Field) => void, restore: (id: string) => unknown}} actions
   */
  constructor({ draft, endpoint, test, chat }, prompt, { insert, restore }) {
    this.#draft = draft;
    this.#prompt = prompt;
    this.#tools = new ToolsPanel(draft, endpoint.setup.tools);
    this.#history = new SetHistory(draft, restore);
    const all = {
      Run: test.element,
      Creator: chat.element,
      Tools: this.#tools.element,
      Preview: prompt && !draft.readOnly && this.#preview.element,
      Fields: prompt && fieldsPanel(prompt.detail, draft.readOnly ? null : insert),
      Diff: this.#diff.element,
      History: this.#history.element,
    };
    this.#panels = new Map(Object.entries(all).filter(([, panel]) => panel));
    this.#tabs = new Tabs('Panels', [...this.#panels.keys()], this.#panel, (name) =>
      this.open(name),
    );
    this.element = h('section', { class: 'pane inspector' }, this.#tabs.element, this.#panel);
    this.open(this.#panels.has(chosen) ? chosen : 'Run');
  }

  /** @param {string} name */
  open(name) {
    this.stop();
    chosen = name;
    this.#tabs.select(name);
    const panel = this.#panels.get(name);
    if (this.#panel.firstChild !== panel) fill(this.#panel, panel);
    if (name === 'Diff') this.#diff.update(0);
    else this.update({ saved: true });
  }

  /** @param {{saved: boolean}} what Whether the server's version changed, or only the draft. */
  update({ saved }) {
    const { catalog_prompt, system_prompt, test_data } = this.#draft.fields;
    if (chosen === 'Tools') this.#tools.update();
    if (chosen === 'History' && saved) this.#history.load();
    if (chosen === 'Preview' && catalog_prompt) {
      this.#preview.update(catalog_prompt, system_prompt, test_data.trim() || null);
    }
    if (chosen === 'Diff') this.#diff.update();
  }

  focus() {
    this.#panel.focus();
  }

  stop() {
    this.#preview.stop();
    this.#history.stop();
    this.#diff.stop();
  }

  #changes() {
    const { saved, fields } = this.#draft;
    const template = { label: 'This set', text: fields.system_prompt };
    return [
      h('h2', {}, 'Unsaved changes'),
      setDiff({ label: 'Saved', fields: saved }, { label: 'Yours', fields }),
      this.#prompt && [
        h('h2', {}, 'The template against the default'),
        diffView({ label: 'Default', text: this.#prompt.detail.default }, template),
      ],
    ].flat();
  }
}
