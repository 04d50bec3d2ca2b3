/** @import { Branch } from '../markdown/inline.js' */
import { parseMarkdown } from '../markdown/blocks.js';

/** @param {string | undefined} line */
const isFence = (line) => /^\s*(?:`{3}|~{3})/.test(line ?? '');

/**
 * A reply of the creator: Markdown around the prompts, which would lose characters if read as that.
 * This only decides how text looks. The server decides what is an edit.
 * @param {string} text
 * @returns {Branch[]}
 */
export function parseAnswer(text) {
  const lines = text.split(/\r?\n/);
  const start = lines.findIndex((line) => /^[\s`*]*---SYSTEM PROMPT--/.test(line));
  if (start < 0) return parseMarkdown(text);
  const end = lines.findLastIndex((line) => /^[\s`*]*---END--/.test(line));
  const fence = Number(isFence(lines[start - 1]));
  const before = parseMarkdown(lines.slice(0, start - fence).join('\n'));
  if (end < start) return [...before, { tag: 'pre', children: [lines.slice(start).join('\n')] }];
  /** @type {Branch[]} */
  const children = [
    { tag: 'summary', children: ['The prompts, as the model wrote them'] },
    { tag: 'pre', children: [lines.slice(start, end + 1).join('\n')] },
  ];
  const after = lines.slice(end + 1 + (isFence(lines[end + 1]) ? fence : 0)).join('\n');
  return [
    ...before,
    { tag: 'details', attributes: { class: 'folded' }, children },
    ...parseMarkdown(after),
  ];
}
