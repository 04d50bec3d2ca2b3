/** @import { Field, Revision } from './types.js' */
/** @import { Draft } from './draft.js' */
import { DiffPanel, diffView } from './diff-view.js';
import { fill, h } from './dom.js';
import { fieldsPanel } from './fields.js';
import { History } from './history.js';
import { Preview } from './preview.js';
import { isPublished, LAYERS } from './standing.js';
import { Tabs } from './tabs.js';

/** Outlives one inspector, so that moving to another prompt keeps the panel. */
let chosen = 'Preview';

/** The panels beside the editor. Only the one on show does any work. */
export class Inspector {
  #draft;
  #preview;
  #history;
  #panels;
  #tabs;
  #panel = h('div', { class: 'panel', tabindex: 0 });
  #diff = new DiffPanel(this.#panel, () => {
    const { detail, text } = this.#draft;
    const layer = isPublished(detail.fallback.layer) ? detail.fallback.layer : 'default';
    const label = layer === 'default' ? 'Default' : 'Published';
    return [
      h('p', { class: 'hint' }, `The text in the editor, against ${LAYERS[layer]}.`),
      diffView({ label, text: detail.base }, { label: 'Yours', text }),
    ];
  });

  /**
   * @param {Draft} draft
   * @param {{insert: (field: Field) => void, rollBack: (revision: Revision) => unknown}} actions
   */
  constructor(draft, { insert, rollBack }) {
    this.#draft = draft;
    this.#preview = new Preview(draft);
    this.#history = new History(draft, rollBack);
    this.#panels = new Map([
      ['Preview', this.#preview.element],
      ['Fields', fieldsPanel(draft.detail, draft.readOnly ? null : insert)],
      ['Diff', h('div')],
      ['History', this.#history.element],
    ]);
    // The server renders text only for those who may edit.
    if (!draft.user.can_edit) this.#panels.delete('Preview');
    this.#tabs = new Tabs('Panels', [...this.#panels.keys()], this.#panel, (name) =>
      this.#open(name),
    );
    this.element = h('section', { class: 'pane inspector' }, this.#tabs.element, this.#panel);
    this.#open(this.#panels.has(chosen) ? chosen : 'Fields');
  }

  /** @param {{saved: boolean}} what Whether the server's version changed, or only the draft. */
  update({ saved }) {
    if (chosen === 'Preview') this.#preview.update();
    if (chosen === 'History' && saved) this.#history.load();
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

  /** @param {string} name */
  #open(name) {
    this.stop();
    chosen = name;
    this.#tabs.select(name);
    fill(this.#panel, this.#panels.get(name));
    if (name === 'Diff') this.#diff.update(0);
    else this.update({ saved: true });
  }
}
