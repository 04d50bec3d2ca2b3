/** @import { Detail, Field } from './types.js' */
import { empty, h, prose } from './dom.js';

/**
 * The tree of a prompt's fields, and the functions and partials that its template can use.
 * @param {Detail} detail
 * @param {((field: Field) => void) | null} insert Null if the editor is read-only.
 */
export function fieldsPanel({ fields, functions, partials }, insert) {
  return h(
    'div',
    { class: 'fields' },
    insert &&
      fields.length > 0 &&
      h('p', { class: 'hint' }, 'Choose a field to insert it at the cursor.'),
    fields.length > 0 ? tree(fields, insert) : empty('This prompt has no fields.'),
    functions.length > 0 && h('h2', {}, 'Functions'),
    functions.map(({ signature, description }) =>
      h(
        'p',
        { class: 'function' },
        h('code', {}, signature),
        description && h('small', {}, prose(description)),
      ),
    ),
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
  /** @type {HTMLElement[]} */
  const items = [];
  /**
   * Fields of different variants can share a path, so this holds the latest of each.
   * @type {Map<string, {item: HTMLElement, field: Field}>}
   */
  const byPath = new Map();
  /** @type {(item: HTMLElement, expanded: boolean) => void} */
  const expand = (item, expanded) => item.setAttribute('aria-expanded', String(expanded));

  for (const field of fields) {
    const [, parentPath, name = field.path] = /^(.*?)(?:\[\d*\])*\.([^.]+)$/.exec(field.path) ?? [];
    const { item: parent, field: outer } = byPath.get(parentPath) ?? {};
    const conditions = field.conditions.slice(outer?.conditions.length ?? 0);
    const variant = conditions.map((condition) => `in ${condition.variant}`).join(' ');
    const required = field.always_required ? 'always required' : field.required ? 'required' : '';
    const twisty = h('span', { class: 'twisty' });
    const row = h(
      'div',
      { class: 'field-row' },
      twisty,
      h('code', {}, name),
      h('span', { class: 'type' }, field.type),
      variant && h('span', { class: 'badge' }, variant),
      required && h('span', { class: 'badge outdated' }, required),
      field.volatile && h('span', { class: 'badge' }, 'only after the cache point'),
      field.shrink_order !== null && h('span', { class: 'badge' }, 'a budget may cut it'),
      field.description && h('small', {}, prose(field.description)),
    );
    const label = `${field.path} ${variant}`.trim();
    const item = h(
      'li',
      { role: 'treeitem', tabindex: items.length ? -1 : 0, 'aria-label': label },
      row,
    );
    item.ariaDescription = `${required && `${required} `}${field.type}. ${field.description}`;
    row.addEventListener('click', ({ target }) => {
      if (target === twisty && item.ariaExpanded) expand(item, item.ariaExpanded === 'false');
      else insert?.(field);
    });
    item.addEventListener('focus', () => {
      for (const other of items) other.tabIndex = other === item ? 0 : -1;
    });

    item.addEventListener('keydown', (event) => {
      if (event.target !== item || event.ctrlKey || event.metaKey || event.altKey) return;
      const shown = items.filter((other) => other.offsetParent !== null);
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
    items.push(item);
    byPath.set(field.path, { item, field });
  }
  return root;
}
