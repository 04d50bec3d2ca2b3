/** @import { Detail, Field } from './types.js' */
import { empty, h, prose } from './dom.js';

/**
 * The tree of a prompt's fields, and the partials that its template can use.
 * @param {Detail} detail
 * @param {((field: Field) => void) | null} insert Null if the editor is read-only.
 */
export function fieldsPanel({ fields, partials }, insert) {
  return h(
    'div',
    { class: 'fields' },
    insert &&
      fields.length > 0 &&
      h('p', { class: 'hint' }, 'Choose a field to insert it at the cursor.'),
    fields.length > 0 ? tree(fields, insert) : empty('This prompt has no fields.'),
    partials.length > 0 && h('h2', {}, 'Partials'),
    partials.map(({ name, body }) =>
      h('details', { class: 'card' }, h('summary', {}, h('code', {}, name)), h('pre', {}, body)),
    ),
  );
}

/**
 * @param {Field[]} fields Each before those inside it.
 * @param {((field: Field) => void) | null} insert
 */
function tree(fields, insert) {
  const root = h('ul', { role: 'tree', 'aria-label': 'Fields' });
  /** @type {Map<string, HTMLElement>} */
  const items = new Map();
  /** @type {(item: HTMLElement, expanded: boolean) => void} */
  const expand = (item, expanded) => item.setAttribute('aria-expanded', String(expanded));

  for (const field of fields) {
    const [, parentPath, name = field.path] = /^(.*?)(?:\[\d*\])*\.([^.]+)$/.exec(field.path) ?? [];
    const twisty = h('span', { class: 'twisty' });
    const row = h(
      'div',
      { class: 'field-row' },
      twisty,
      h('code', {}, name),
      h('span', { class: 'type' }, field.type),
      field.required && h('span', { class: 'badge outdated' }, 'required'),
      field.description && h('small', {}, prose(field.description)),
    );
    const item = h(
      'li',
      { role: 'treeitem', tabindex: items.size ? -1 : 0, 'aria-label': field.path },
      row,
    );
    item.ariaDescription = `${field.required ? 'required ' : ''}${field.type}. ${field.description}`;
    row.addEventListener('click', ({ target }) => {
      if (target === twisty && item.ariaExpanded) expand(item, item.ariaExpanded === 'false');
      else insert?.(field);
    });
    item.addEventListener('focus', () => {
      for (const other of items.values()) other.tabIndex = other === item ? 0 : -1;
    });

    const parent = items.get(parentPath);
    item.addEventListener('keydown', (event) => {
      if (event.target !== item || event.ctrlKey || event.metaKey || event.altKey) return;
      const shown = [...items.values()].filter((other) => other.offsetParent !== null);
      const at = shown.indexOf(item);
      /** @type {Record<string, () => unknown>} */
      const keys = {
        ArrowDown: () => shown[at + 1]?.focus(),
        ArrowUp: () => shown[at - 1]?.focus(),
        Home: () => shown[0].focus(),
        End: () => shown.at(-1)?.focus(),
        ArrowRight: () =>
          item.ariaExpanded === 'true'
            ? shown[at + 1].focus()
            : item.ariaExpanded && expand(item, true),
        ArrowLeft: () => (item.ariaExpanded === 'true' ? expand(item, false) : parent?.focus()),
        Enter: () => insert?.(field),
        ' ': () => insert?.(field),
      };
      if (!Object.hasOwn(keys, event.key)) return;
      event.preventDefault();
      keys[event.key]();
    });

    if (parent && !parent.ariaExpanded) {
      expand(parent, true);
      parent.append(h('ul', { role: 'group' }));
    }
    (parent?.lastElementChild ?? root).append(item);
    items.set(field.path, item);
  }
  return root;
}
