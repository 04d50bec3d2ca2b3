import { h } from './dom.js';
import { slot } from './storage.js';

const stored = slot('localStorage', 'theme');

export function applyTheme() {
  document.documentElement.dataset.theme = stored.read() ?? 'system';
}

export function themePicker() {
  const themes = ['System', 'Light', 'Dark'].map((name) => {
    const value = name.toLowerCase();
    return h('option', { value, selected: value === document.documentElement.dataset.theme }, name);
  });
  const picker = h('select', { 'aria-label': 'Theme' }, themes);
  picker.addEventListener('change', () => {
    stored.write(picker.value);
    document.documentElement.dataset.theme = picker.value;
  });
  return picker;
}
