// The Markdown that models write, as a tree. HTML is text, and so is whatever nests too deeply.

/** @import { Branch } from './inline.js' */
import { inline } from './inline.js';

/** @typedef {[block: Branch, next: number]} Parsed A block, and the line after it. */

const DEEPEST = 8;
const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6}) /;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)(?:[-+*]|(\d{1,9})[.)])(?: {1,4}|$)/;
/** The page's own headings take the first two levels. */
const HEADINGS = /** @type {const} */ (['h3', 'h4', 'h5', 'h6', 'h6', 'h6']);

/** @param {string} line */
const isRule = (line) => /^(?:-{3,}|\*{3,}|_{3,})$/.test(line.replaceAll(' ', ''));

/** @param {string} line */
const indentOf = (line) => line.length - line.trimStart().length;

/** @param {string} line */
function cells(line) {
  const all = line.trim().split(/(?<!\\)\|/);
  return all
    .slice(all[0] ? 0 : 1, all.at(-1) ? undefined : -1)
    .map((cell) => cell.trim().replaceAll('\\|', '|'));
}

/** @type {(lines: string[], at: number) => boolean} */
function startsTable(lines, at) {
  if (!lines[at].includes('|') || !lines[at + 1]?.includes('|')) return false;
  const rule = cells(lines[at + 1]);
  return rule.length === cells(lines[at]).length && rule.every((cell) => /^:?-+:?$/.test(cell));
}

/** @type {(lines: string[], at: number) => boolean} */
const startsBlock = (lines, at) =>
  [FENCE, HEADING, QUOTE, ITEM].some((start) => start.test(lines[at])) ||
  isRule(lines[at]) ||
  startsTable(lines, at);

/**
 * The first line from `at` on that fails a test.
 * @param {string[]} lines
 * @param {number} at
 * @param {(line: string, at: number) => unknown} belongs
 */
function endOf(lines, at, belongs) {
  while (at < lines.length && belongs(lines[at], at)) at++;
  return at;
}

/** @type {(lines: string[], at: number, fence: RegExpExecArray) => Parsed} */
function code(lines, at, [, indent, fence]) {
  // An unclosed block runs to the end, as it does while a reply streams.
  const end = endOf(lines, at + 1, (line) => {
    const bare = line.trim();
    return !bare.startsWith(fence) || bare.replaceAll(fence[0], '');
  });
  const text = lines
    .slice(at + 1, end)
    .map((line) => line.slice(Math.min(indent.length, indentOf(line))));
  return [{ tag: 'pre', children: [{ tag: 'code', children: [text.join('\n')] }] }, end + 1];
}

/** @type {(lines: string[], at: number) => Parsed} */
function table(lines, at) {
  const aligned = cells(lines[at + 1]).map((rule) =>
    rule.endsWith(':') ? (rule.startsWith(':') ? 'center' : 'right') : 'left',
  );
  /** @type {(line: string, tag: 'th' | 'td') => Branch} */
  const row = (line, tag) => ({
    tag: 'tr',
    children: cells(line).map((cell, column) => ({
      tag,
      attributes: { class: aligned[column] ?? 'left' },
      children: inline(cell),
    })),
  });
  const end = endOf(lines, at + 2, (line) => line.includes('|'));
  const body = lines.slice(at + 2, end).map((line) => row(line, 'td'));
  return [{ tag: 'table', children: [row(lines[at], 'th'), ...body] }, end];
}

/** @type {(lines: string[], at: number, first: RegExpExecArray, depth: number) => Parsed} */
function list(lines, at, [, , start], depth) {
  /** @type {Branch[]} */
  const items = [];
  for (let item; at < lines.length && (item = ITEM.exec(lines[at]));) {
    if (!item[2] !== !start || isRule(lines[at])) break;
    const [width, indent] = [item[0].length, item[1].length];
    // Models indent what is inside an item by two spaces or more, whatever its marker's width.
    const end = endOf(
      lines,
      at + 1,
      (line, here) =>
        !line.trim() ||
        indentOf(line) >= indent + 2 ||
        (lines[here - 1].trim() && !startsBlock(lines, here)),
    );
    const rest = lines
      .slice(at + 1, end)
      .map((line) => line.slice(Math.min(width, indentOf(line))));
    items.push({ tag: 'li', children: blocks([lines[at].slice(width), ...rest], depth + 1) });
    at = end;
  }
  if (!start) return [{ tag: 'ul', children: items }, at];
  return [{ tag: 'ol', attributes: { start: Number(start) }, children: items }, at];
}

/** @type {(lines: string[], at: number, depth: number) => Parsed} */
function block(lines, at, depth) {
  const line = lines[at];
  const [fence, heading, item] = [FENCE, HEADING, ITEM].map((start) => start.exec(line));
  if (fence) return code(lines, at, fence);
  if (heading) {
    const children = inline(line.slice(heading[0].length).trim());
    return [{ tag: HEADINGS[heading[1].length - 1], children }, at + 1];
  }
  if (isRule(line)) return [{ tag: 'hr', children: [] }, at + 1];
  if (QUOTE.test(line)) {
    const end = endOf(lines, at, (next) => QUOTE.test(next));
    const quoted = lines.slice(at, end).map((next) => next.replace(QUOTE, ''));
    return [{ tag: 'blockquote', children: blocks(quoted, depth + 1) }, end];
  }
  if (item) return list(lines, at, item, depth);
  if (startsTable(lines, at)) return table(lines, at);
  const end = endOf(lines, at + 1, (next, here) => next.trim() && !startsBlock(lines, here));
  return [{ tag: 'p', children: inline(lines.slice(at, end).join('\n').trimEnd()) }, end];
}

/**
 * @param {string[]} lines
 * @param {number} depth
 * @returns {Branch[]}
 */
function blocks(lines, depth) {
  if (depth > DEEPEST) return [{ tag: 'p', children: [lines.join('\n')] }];
  const found = [];
  for (let at = 0; (at = endOf(lines, at, (line) => !line.trim())) < lines.length;) {
    const [tree, next] = block(lines, at, depth);
    found.push(tree);
    at = next;
  }
  return found;
}

/** @param {string} text */
export const parseMarkdown = (text) => blocks(text.split(/\r\n?|\n/), 0);
