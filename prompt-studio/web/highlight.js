/** @import { Syntax } from './types.js' */
/** @import { Range } from './text.js' */

/** @typedef {Range & {kind: string}} Span */
/** @typedef {Range & {code: string, codeStart: number, comment: boolean}} Tag */

export const SYNTAX_NAMES = {
  angle: 'Go style with << >>',
  go: 'Go style with {{ }}',
  jinja: 'Jinja',
};

/** @param {string} list */
const words = (list) => new Set(list.split(' '));

const GO_KEYWORDS = words(
  'if else end with range break continue define template block raw endraw role cache section',
);
const GO_FUNCTIONS = words(
  'and or not empty default eq ne lt le gt ge add mul sub div mod len index first last slice ' +
    'contains hasPrefix hasSuffix upper lower title trim trimSpace truncate indent replace split ' +
    'join print println printf json prettyJson html js urlquery xml fence',
);
const JINJA_KEYWORDS = words(
  'if elif else endif for endfor in break continue set endset with endwith filter endfilter raw ' +
    'endraw macro endmacro include ignore missing and or not is',
);
const CONSTANTS = words('true false nil none True False None');

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/.source;
const WORD = new RegExp(`${STRING}|\\d[\\w.]*|[.$][\\p{L}\\d_]*|[\\p{L}_][\\p{L}\\d_]*`, 'gu');

/** @type {Record<string, string>} */
const CLOSERS = { '<<': '>>', '{{': '}}', '{%': '%}', '{#': '#}' };
const OPENERS = { angle: /<<(?!<)/g, go: /\{\{/g, jinja: /\{[{%#]/g };
const RAW_ENDS = {
  angle: /<<-?\s*endraw\s*-?>>/g,
  go: /\{\{-?\s*endraw\s*-?\}\}/g,
  jinja: /\{%[-+]?\s*endraw\s*[-+]?%\}/g,
};

/** Bounds the search for a tag's end, so that many unclosed tags do not take quadratic time. */
const LONGEST_TAG = 2000;

/**
 * Shell, C++ and diffs use `<<` too, so it opens a tag only before something that reads as code.
 * @param {string} code
 */
function isAngleCode(code) {
  const first = /^\w*/.exec(code)?.[0] ?? '';
  if (GO_KEYWORDS.has(first) || GO_FUNCTIONS.has(first) || /^[.$]/.test(code)) return true;
  return !/\n|<</.test(code) && /[\s(][.$]\p{L}|\|\s*[a-z]/u.test(code);
}

/**
 * @param {string} rest The text after an opening delimiter.
 * @param {string} closer
 */
function findCloser(rest, closer) {
  for (const match of rest.matchAll(new RegExp(`${STRING}|${closer}`, 'g'))) {
    if (match[0] === closer) return match.index;
  }
  return -1;
}

/**
 * The closed tags of a template. An approximation: only the server's check decides what is valid.
 * @param {string} text
 * @param {Syntax} syntax
 * @returns {Generator<Tag>}
 */
export function* tags(text, syntax) {
  const [openers, rawEnd] = [new RegExp(OPENERS[syntax]), new RegExp(RAW_ENDS[syntax])];
  for (let match; (match = openers.exec(text));) {
    const [start, inside, closer] = [match.index, match.index + 2, CLOSERS[match[0]]];
    const rest = text.slice(inside, inside + LONGEST_TAG);
    const comment = syntax === 'jinja' ? closer === '#}' : /^-?\s*\/\*/.test(rest);
    if (!comment && !rest.includes(closer)) continue;
    const close = comment
      ? text.indexOf(
          closer,
          syntax === 'jinja' ? inside : text.indexOf('*/', inside) + 1 || Infinity,
        )
      : inside + findCloser(rest, closer);
    if (close < inside) {
      if (comment) return;
      continue;
    }
    const lead = /^(?:[-+](?=\s))?\s*/.exec(rest)?.[0].length ?? 0;
    const code = text
      .slice(inside + lead, close)
      .replace(/[-+]$/, '')
      .trimEnd();
    if (syntax === 'angle' && !comment && !isAngleCode(code)) continue;
    yield { start, end: close + 2, code, codeStart: inside + lead, comment };
    openers.lastIndex = rawEnd.lastIndex = close + 2;
    if (code === 'raw' && !comment && (syntax !== 'jinja' || closer === '%}')) {
      openers.lastIndex = rawEnd.exec(text)?.index ?? text.length;
    }
  }
}

/**
 * @param {RegExpExecArray} match
 * @param {Syntax} syntax
 */
function kindOf({ 0: word, index, input }, syntax) {
  if (/^["'`]/.test(word)) return 'string';
  if (/^\d/.test(word) || CONSTANTS.has(word)) return 'number';
  if (/^[.$]/.test(word)) return 'field';
  if (syntax !== 'jinja') return GO_KEYWORDS.has(word) ? 'keyword' : 'function';
  if (JINJA_KEYWORDS.has(word)) return 'keyword';
  const piped = /(\||\bis( not)?)\s*$/.test(input.slice(Math.max(0, index - 12), index));
  return piped || input[index + word.length] === '(' ? 'function' : 'field';
}

/**
 * What to colour, in order and without overlaps.
 * @param {string} text
 * @param {Syntax} syntax
 */
export function highlight(text, syntax) {
  /** @type {Span[]} */
  const spans = [];
  for (const { start, end, code, codeStart, comment } of tags(text, syntax)) {
    let done = start;
    for (const match of comment ? [] : code.matchAll(WORD)) {
      const at = codeStart + match.index;
      if (at > done) spans.push({ start: done, end: at, kind: 'tag' });
      done = at + match[0].length;
      spans.push({ start: at, end: done, kind: `tag ${kindOf(match, syntax)}` });
    }
    spans.push({ start: done, end, kind: comment ? 'comment' : 'tag' });
  }
  return spans;
}
