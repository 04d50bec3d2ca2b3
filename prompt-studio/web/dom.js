/** @typedef {Node | string | null | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Makes an element. Strings become text nodes, so nothing given here is read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] `false` and `undefined` leave an attribute out.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes = {}) {
  const element = h('button', { type: 'button', class: 'button', ...attributes }, label);
  element.addEventListener('click', ({ detail: clicks }) => {
    // The second click of a double click often lands on what reverses the first.
    if (element.ariaDisabled !== 'true' && clicks < 2) action();
  });
  return element;
}

let ids = 0;

/** An id to tie two elements together. Names from the catalog could hold spaces, or collide. */
export const uniqueId = () => `id-${++ids}`;

/**
 * Sets the `quoted` parts of a message or doc comment as code.
 * @param {string} text
 */
export const prose = (text) =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h('code', {}, part) : part));

/** @param {import('./types.js').Status} status */
export const badge = (status) => h('span', { class: `badge ${status}` }, status);

/** @param {string} text */
export const empty = (text) => h('p', { class: 'empty' }, text);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
