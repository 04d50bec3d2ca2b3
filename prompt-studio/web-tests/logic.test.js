// The page's modules that need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diffLines } from '../web/diff.js';
import { tags } from '../web/highlight.js';
import { snippet } from '../web/snippet.js';
import { rangeOf } from '../web/text.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const randomLines = (length, kinds) => Array.from({ length }, () => `line ${random(kinds)}`);

/** Checks that the diff holds both texts, and returns how many lines it found in common. */
function sharedLines(a, b) {
  const rows = diffLines(a.join('\n'), b.join('\n'));
  const without = (kind) => rows.filter((row) => row.kind !== kind).map((row) => row.text);
  assert.deepEqual(without('added'), a);
  assert.deepEqual(without('removed'), b);
  assert.ok(rows.every(({ kind, from, to }) => kind !== 'same' || a[from - 1] === b[to - 1]));
  return rows.filter(({ kind }) => kind === 'same').length;
}

test('the diff is as short as the textbook table says it can be', () => {
  for (let round = 0; round < 2000; round++) {
    const [a, b] = [randomLines(1 + random(14), 5), randomLines(1 + random(14), 5)];
    let row = Array(b.length + 1).fill(0);
    for (const line of a) {
      const next = [0];
      b.forEach((other, at) =>
        next.push(line === other ? row[at] + 1 : Math.max(row[at + 1], next[at])),
      );
      row = next;
    }
    assert.equal(sharedLines(a, b), row.at(-1));
  }
});

test('large texts get a right diff, and a short one if their edits are scattered', () => {
  const lines = Array.from({ length: 100_000 }, (_, at) => `line ${at}`);
  assert.equal(
    sharedLines(
      lines,
      lines.map((line, at) => (at % 10 ? line : `${line}!`)),
    ),
    90_000,
  );
  assert.ok(sharedLines(lines, lines.toReversed()) <= 1);
  sharedLines(randomLines(100_000, 2), randomLines(100_000, 2));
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
