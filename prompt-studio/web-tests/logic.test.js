// The page's modules that need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tags } from '../web/highlight.js';
import { parseAnswer } from '../web/sandbox/answer.js';
import { looksLikeJson } from '../web/sandbox/json.js';
import { snippet } from '../web/snippet.js';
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

test('tags are told from text', () => {
  for (const [syntax, text, expected] of [
    ['angle', 'cat <<"EOF" >> log, a << 2, <<SYS>> <<42>>\n<<<<<<< HEAD', []],
    ['angle', '<<<.A>>> <<- print ">>" ->>', ['<<.A>>', '<<- print ">>" ->>']],
    ['angle', '<<raw>><<.A>><<endraw>><</* >> */>>', ['<<raw>>', '<<endraw>>', '<</* >> */>>']],
    ['go', '{{.A}} <<.B>> {{.C', ['{{.A}}']],
    [
      'jinja',
      "{# it's {{ a }} #}{%- if a -%}{{ '}}' }}",
      ["{# it's {{ a }} #}", '{%- if a -%}', "{{ '}}' }}"],
    ],
  ]) {
    assert.deepEqual(
      Array.from(tags(text, syntax), ({ start, end }) => text.slice(start, end)),
      expected,
    );
  }
});

test('a field is inserted with the loops and guards that it lacks at the cursor', () => {
  const types = {
    user_id: 'integer',
    tasks: 'list of struct',
    'tasks[].owner': 'optional text',
    env: 'map of text',
  };
  const fields = Object.entries(types).map(([path, type]) => ({ path, type, conditions: [] }));
  fields.push(
    { path: 'step', type: 'one of Edit, Done', conditions: [] },
    { path: 'step.file-name', type: 'text', conditions: [{ path: 'step', variant: 'Edit' }] },
  );
  for (const [syntax, before, path, expected] of [
    ['go', '', 'step.file-name', '{{if eq .Step "Edit"}}{{.Step.FileName}}{{end}}'],
    ['jinja', '', 'step.file-name', '{% if step == "Edit" %}{{ step.file_name }}{% endif %}'],
    ['go', '', 'user_id', '{{.UserId}}'],
    ['angle', '<<range .Tasks>><<if .Owner>><<end>>', 'user_id', '<<$.UserId>>'],
    ['angle', '<<range .Tasks>><<else>>', 'user_id', '<<.UserId>>'],
    ['angle', '', 'tasks[].owner', '<<range .Tasks>><<if ne .Owner nil>><<.Owner>><<end>><<end>>'],
    ['angle', '<<range $t := .Tasks>>', 'tasks[].owner', '<<if ne .Owner nil>><<.Owner>><<end>>'],
    ['angle', '<<range .Tasks>><<with .Owner>>', 'tasks[].owner', '<<.>>'],
    [
      'jinja',
      '{% for t in tasks %}',
      'tasks[].owner',
      '{% if t.owner is defined %}{{ t.owner }}{% endif %}',
    ],
    ['jinja', '', 'env', '{% for key, item in env|items %}{{ item }}{% endfor %}'],
  ]) {
    assert.equal(
      snippet(
        fields.find((field) => field.path === path),
        fields,
        syntax,
        before,
      ),
      expected,
    );
  }
});
