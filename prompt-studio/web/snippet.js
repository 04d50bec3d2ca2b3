/** @import { Field, Syntax } from './types.js' */
import { tags } from './highlight.js';

/** @typedef {{name: string, path: string | null}} Binding A name, and the field it stands for. */

/** @param {string} path */
const fold = (path) => path.replaceAll(/[^\p{L}\p{M}\p{N}.[\]]/gu, '').toLowerCase();

/**
 * A step of a path as a template can write it: `top-label` is read as `top_label`.
 * @param {string} step
 */
const writable = (step) => step.replaceAll(/[^\p{L}\p{M}\p{N}.]/gu, '_');

/** @param {string} name */
const pascal = (name) => name.replace(/(?:^|_)(\p{L})/gu, (_, letter) => letter.toUpperCase());

/**
 * What the loops and `with` blocks that are open at the end of `before` have bound, innermost last.
 * @param {string} before
 * @param {Syntax} syntax
 */
function openBindings(before, syntax) {
  /** @type {(Binding | null)[]} */
  const blocks = [];
  /** @param {string} name */
  const bound = (name) => blocks.findLast((block) => block?.name === name);
  /** @type {(outer: string | null, rest: string) => string | null} */
  const below = (outer, rest) => (outer === null ? null : fold(outer + rest).replace(/^\./, ''));

  for (const { code, comment } of tags(before, syntax)) {
    const keyword = comment ? '' : /^\w*/.exec(code)?.[0];
    if (keyword === (syntax === 'jinja' ? 'endfor' : 'end')) {
      blocks.pop();
    } else if (syntax === 'jinja') {
      const loop = /^for\s+(?:\w+\s*,\s*)?(\w+)\s+in\s+(\w+)([\w.]*)/.exec(code);
      if (keyword !== 'for') continue;
      const path = loop && below(bound(loop[2])?.path ?? loop[2], `${loop[3]}[]`);
      blocks.push(loop && { name: loop[1], path });
    } else if (keyword === 'range' || keyword === 'with') {
      const [, root, rest] = /^\w+\s+(?:[^=]*:=\s*)?(\$?)(\.[\w.]*)$/.exec(code) ?? [];
      const dot = root ? undefined : bound('');
      const step = (rest === '.' ? '' : rest) + (keyword === 'range' ? '[]' : '');
      blocks.push({ name: '', path: rest ? below(dot ? dot.path : '', step) : null });
    } else if (keyword === 'if' || keyword === 'define' || keyword === 'block') {
      blocks.push(null);
    } else if (keyword === 'else' && blocks.length > 0) {
      blocks[blocks.length - 1] = code.startsWith('else with') ? { name: '', path: null } : null;
    }
  }
  const bindings = blocks.filter((block) => block !== null);
  // The Go style has one dot, so an inner block hides the outer ones.
  return syntax === 'jinja' ? bindings : bindings.slice(-1);
}

/**
 * The type of a tuple's part, from words such as `(text; (integer; float))`.
 * @param {string} type
 * @param {number} position
 */
function tuplePart(type, position) {
  const parts = [''];
  let depth = 0;
  for (const letter of type.slice(1, -1)) {
    depth += Number(letter === '(') - Number(letter === ')');
    if (letter === ';' && depth === 0) parts.push('');
    else parts[parts.length - 1] += letter;
  }
  return parts[position]?.trim() ?? '';
}

/**
 * Template text that prints a field at the cursor, with the loops and guards that the check asks for.
 * @param {Field} field
 * @param {Field[]} fields All the fields of its prompt.
 * @param {Syntax} syntax
 * @param {string} before The template up to the cursor.
 * @returns {string}
 */
export function snippet(field, fields, syntax, before) {
  // Untrusted text cannot be turned into JSON, so a field that holds some inserts that part.
  const isPart = (/** @type {Field} */ { path }) =>
    path.startsWith(`${field.path}.`) || path.startsWith(`${field.path}[`);
  const untrusted = fields.find((other) => isPart(other) && other.type.includes('untrusted'));
  if (untrusted && /struct|\(/.test(field.type)) return snippet(untrusted, fields, syntax, before);

  const jinja = syntax === 'jinja';
  /** @param {string} code */
  const print = (code) =>
    ({ angle: `<<${code}>>`, go: `{{${code}}}`, jinja: `{{ ${code} }}` })[syntax];
  /** @param {string} code */
  const statement = (code) => (jinja ? `{% ${code} %}` : print(code));
  const bindings = openBindings(before, syntax);

  let [path, type, opening, closing, mayBeAbsent] = ['', '', '', '', false];
  let value = !jinja && bindings.length > 0 ? '$' : '';
  const here = () => value || '.';
  /** @type {(code: string, end: string) => void} */
  const open = (code, end) => {
    opening += statement(code);
    closing = statement(jinja ? end : 'end') + closing;
  };
  /** @param {string} words */
  const setType = (words) => {
    type = words.replace(/^(optional )+/, '');
    mayBeAbsent ||= type !== words;
  };
  const enterLoop = () => {
    const head = type.startsWith('map') ? `key, item in ${value}|items` : `item in ${value}`;
    open(jinja ? `for ${head}` : `range ${here()}`, 'endfor');
    [value, mayBeAbsent] = [jinja ? 'item' : '', false];
    setType(type.replace(/^(list|map) of /, ''));
  };
  const requirePresence = () => {
    if (mayBeAbsent) open(jinja ? `if ${value} is defined` : `if ne ${here()} nil`, 'endif');
    mayBeAbsent = false;
  };
  /** @param {Field} other */
  const leadsHere = (other) =>
    other.conditions.every(({ variant }, at) => variant === field.conditions[at]?.variant);

  for (const [step] of field.path.matchAll(/\[\d*\]|\.?[^.[]+/g)) {
    path += step;
    if (step === '[]') {
      enterLoop();
    } else if (step.startsWith('[')) {
      const position = Number(step.slice(1, -1));
      value = jinja ? value + step : `(index ${here()} ${position})`;
      setType(tuplePart(type, position));
    } else {
      value += jinja ? writable(step) : `.${pascal(writable(step).replace('.', ''))}`;
      setType(fields.find((other) => other.path === path && leadsHere(other))?.type ?? '');
    }
    const binding = bindings.findLast((other) => other.path === fold(path));
    if (binding) [value, opening, closing, mayBeAbsent] = [binding.name, '', '', false];
    const condition = field.conditions.find((other) => other.path === path);
    if (condition) {
      requirePresence();
      const name = JSON.stringify(condition.variant);
      open(jinja ? `if ${value} == ${name}` : `if eq ${here()} ${name}`, 'endif');
    }
  }

  while (/^(list|map) of /.test(type)) enterLoop();
  requirePresence();
  const action = { messages: 'replay', media: 'attach' }[type];
  if (action) {
    // In the angle syntax, these words before a bare dot are text.
    if (syntax === 'angle' && !value) [opening, value] = [opening + print('$item := .'), '$item'];
    return opening + print(jinja ? `${action}(${value})` : `${action} ${here()}`) + closing;
  }
  const json = jinja ? `${value}|tojson` : `json ${here()}`;
  return opening + print(type === 'struct' || type.startsWith('(') ? json : here()) + closing;
}
