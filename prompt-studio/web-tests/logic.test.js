// The page's modules that need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseAnswer } from '../web/sandbox/answer.js';
import { looksLikeJson } from '../web/sandbox/json.js';
import { rangeOf } from '../web/text.js';

test("the prompts in the creator's answer are not read as Markdown", async () => {
  const written = (tree) =>
    typeof tree === 'string' ? tree : `${tree.tag}(${tree.children.map(written).join('')})`;
  const markdown = async (text) => [{ tag: 'markdown', children: [text] }];
  const prompts = '---SYSTEM PROMPT--\n# *a*\n---USER PROMPT---\nb\n---END---';
  const foldedAway = `details(summary(The prompts, as the model wrote them)pre(${prompts}))`;
  for (const [text, expected] of [
    ['*Just* chat', 'markdown(*Just* chat)'],
    ['Here:\n---SYSTEM PROMPT---\n*a*', 'markdown(Here:)pre(---SYSTEM PROMPT---\n*a*)'],
    [
      `Here:\n\`\`\`text\n${prompts}\n\`\`\`\n*Done*`,
      `markdown(Here:)${foldedAway}markdown(*Done*)`,
    ],
  ]) {
    assert.equal((await parseAnswer(text, markdown)).map(written).join(''), expected);
  }
});

test('JSON, whole or cut off, is told from Markdown', () => {
  const json = ['{"a": "2*3*4"}', ' [\n{"a', '[1, "*a*"]', '"C:\\\\x"\n', '{'];
  const prose = ['[A link](https://example.com)', '"Quoted", *he* said', '{name} is *here*', ''];
  assert.deepEqual([...json, ...prose].filter(looksLikeJson), json);
});

test('columns and lengths count scalar values', () => {
  const text = '🙂\n🙂é x🙂y z';
  const { start, end } = rangeOf(text, { line: 2, column: 4, length: 3, partial: null });
  assert.equal(text.slice(start, end), 'x🙂y');
  assert.equal(rangeOf(text, { line: 1, column: 1, length: 1, partial: 'part.tmpl' }), null);
  assert.equal(rangeOf(text, { line: 1, column: 1, length: 0, partial: null }), null);
});
