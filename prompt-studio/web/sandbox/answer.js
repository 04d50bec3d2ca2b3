/** @import { Branch } from '../types.js' */

/** @param {string | undefined} line */
const isFence = (line) => /^\s*(?:`{3}|~{3})/.test(line ?? '');

/** @param {string} text */
export const hasMarker = (text) => /---(?:SYSTEM PROMPT|USER PROMPT|END)--/.test(text);

/**
 * A reply of the creator: Markdown around the prompts, which would lose characters if read as that.
 * This only decides how text looks. The server decides what is an edit.
 * @param {string} text
 * @param {(text: string) => Promise<Branch[]>} parse Reads Markdown.
 * @returns {Promise<Branch[]>}
 */
export async function parseAnswer(text, parse) {
  const lines = text.split(/\r?\n/);
  const start = lines.findIndex((line) => /^[\s`*]*---SYSTEM PROMPT--/.test(line));
  if (start < 0) return parse(text);
  const end = lines.findLastIndex((line) => /^[\s`*]*---END--/.test(line));
  const fence = Number(isFence(lines[start - 1]));
  const before = await parse(lines.slice(0, start - fence).join('\n'));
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
    ...(await parse(after)),
  ];
}
