import { button, h, uniqueId } from './dom.js';

/**
 * A row of tabs for one panel. It is one stop for Tab; the arrow keys move within it.
 * @template {string} Key
 */
export class Tabs {
  /** @type {Map<Key, HTMLElement>} */
  #tabs = new Map();
  #panel;

  /**
   * @param {string} label
   * @param {Key[]} keys
   * @param {HTMLElement} panel
   * @param {(key: Key) => void} onChoose
   */
  constructor(label, keys, panel, onChoose) {
    this.#panel = panel;
    panel.id ||= uniqueId();
    panel.role = 'tabpanel';
    keys.forEach((key, at) => {
      const attributes = { class: 'tab', role: 'tab', id: uniqueId(), 'aria-controls': panel.id };
      const tab = button(key, () => onChoose(key), attributes);
      tab.addEventListener('keydown', (event) => {
        const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
        if (next === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        const target = [...this.#tabs.values()].at(next % keys.length);
        target?.focus();
        target?.click();
      });
      this.#tabs.set(key, tab);
    });
    this.element = h('div', { class: 'tabs', role: 'tablist', 'aria-label': label }, [
      ...this.#tabs.values(),
    ]);
  }

  /** @param {Key} selected */
  select(selected) {
    for (const [key, tab] of this.#tabs) {
      tab.ariaSelected = String(key === selected);
      tab.tabIndex = key === selected ? 0 : -1;
      if (key === selected) this.#panel.setAttribute('aria-labelledby', tab.id);
    }
  }
}
