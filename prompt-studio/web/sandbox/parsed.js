import { h } from '../dom.js';
import { notice } from '../notices.js';

/** @param {string[]} lines */
const list = (lines) => h('ul', {}, ...lines.map((line) => h('li', {}, line)));

/**
 * The reply as a value of its prompt's reply type, with what was repaired.
 * @param {{json: string, repairs: string[]}} event
 */
export const parsedView = ({ json, repairs }) =>
  h(
    'div',
    { class: 'card call parsed' },
    h('p', {}, h('span', { class: 'role' }, 'Parsed value')),
    h('pre', {}, json),
    repairs.length > 0 && h('small', {}, 'Repairs:', list(repairs)),
  );

/** @param {{problems: string[]}} event */
export const unparsedView = ({ problems }) =>
  notice('warning', 'No value.', "The reply does not fit the prompt's reply type.", list(problems));
