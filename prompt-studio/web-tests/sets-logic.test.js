// The sandbox's modules that need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonLines } from '../web/sandbox/json.js';
import { changesIn, differing, fieldsOf, freeName, isName } from '../web/sandbox/set.js';

test('a stream gives the same events wherever it is split, and drops a cut line', async () => {
  const events = [{ text: 'é🙂\n' }, { text: '\u2028' }];
  const lines = events.map((event) => JSON.stringify(event)).join('\r\n\n');
  const bytes = new TextEncoder().encode(`${lines}\n{"text":"cu`);
  for (let at = 0; at <= bytes.length; at++) {
    const read = [];
    const stream = ReadableStream.from([bytes.slice(0, at), bytes.slice(at)]);
    for await (const event of jsonLines(stream)) read.push(event);
    assert.deepEqual(read, events);
  }
});

test('line ends and the order of keys are not edits', () => {
  const stored = fieldsOf({ system_prompt: 'a\r\nb', tools: { x: { a: 1, b: 2 }, y: {} } });
  const edited = fieldsOf({ system_prompt: 'a\nb', tools: { y: {}, x: { b: 2, a: 1 } } });
  assert.deepEqual(differing(edited, stored), []);
  assert.deepEqual(differing({ ...edited, model: 'm', tools: {} }, stored), ['model', 'tools']);
});

test('a prompt that the model only repeats is not a change', () => {
  const sent = { system_prompt: 'Be brief.\n', user_prompt: 'Q' };
  const answer = { system_prompt: 'Be brief.\r\n', user_prompt: '' };
  assert.deepEqual(changesIn(sent, answer), { user_prompt: '' });
});

test('a suggested name is valid and free', () => {
  assert.equal(freeName('plan', ['Plan', 'plan-2']), 'plan-3');
  for (const wanted of ['résumé.v2', '../x', 'x'.repeat(200)]) {
    const first = freeName(wanted, []);
    const second = freeName(wanted, [first]);
    assert.ok(isName(first) && isName(second) && first !== second, wanted);
  }
});
