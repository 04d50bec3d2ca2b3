// Clients that go quiet lose their connection, and one that waits for a model does not.
import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { test } from 'node:test';
import { ADMIN } from '../harness.js';
import { SET, setUpSandbox } from '../sandbox-harness.js';

test('a connection is closed wherever its client stops', { timeout: 120_000 }, async (t) => {
  const { server, model, call } = await setUpSandbox(t);
  const asked = model.next();
  const events = call('POST', 'sandbox/test', { set: SET });
  const completion = await asked;

  const send = (text) => {
    const socket = connect(new URL(server.origin).port, '127.0.0.1').on('error', () => {});
    t.after(() => socket.destroy());
    socket.write(text);
    return socket;
  };
  const get = 'GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n';
  const halfABody =
    'PUT /api/v1/promptsets/brief HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n' +
    `Content-Type: application/json\r\nAuthorization: Bearer ${ADMIN.token}\r\n\r\n{`;
  const quiet = ['', get.slice(0, 20), get, halfABody].map((text) => send(text).resume());
  // It reads none of its answers, and so learns of the end only from a write that fails.
  const deaf = send(get.repeat(2000)).pause();
  const writing = setInterval(() => deaf.write(get), 500);
  t.after(() => clearInterval(writing));
  const closed = (socket) => new Promise((resolve) => socket.on('close', resolve));
  await Promise.all([...quiet, deaf].map(closed));

  completion.say('Late').finish();
  const lines = (await events).trim().split('\n');
  const types = lines.map((line) => JSON.parse(line).type);
  assert.deepEqual(types, ['start', 'delta', 'done']);
  assert.match(lines[1], /^ +\{/, 'a heartbeat came while the model was silent');
});
