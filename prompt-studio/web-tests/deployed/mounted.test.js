// The page inside an application: under a prefix, and signed in by its cookie alone.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { parts, setUp, shows } from '../harness.js';

test("the application's cookie signs in, and its next run uses what was saved", async (t) => {
  const { context } = await setUp(t);
  const child = spawn(process.env.MOUNTED_EXAMPLE, ['--serve']);
  t.after(() => child.kill());
  const { origin } = new URL(/http\S+/.exec(await once(child.stdout, 'data'))[0]);
  const nextRun = async () => (await context.request.post(`${origin}/run`)).text();

  const ui = parts(await context.newPage());
  const requested = [];
  ui.page.on('request', (request) => requested.push(request.url()));
  await ui.page.goto(`${origin}/settings/prompts`);
  await ui.heading('Sign in').waitFor();
  await ui.page.goto(`${origin}/sign-in`);
  await shows(ui.editor, 'Plan how to <<.Goal>>.');
  await ui.editor.fill('List ways to <<.Goal>>.');
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');
  assert.equal(await nextRun(), 'List ways to ship.');
  const outside = requested.filter((url) => !url.startsWith(`${origin}/settings/prompts`));
  assert.deepEqual(outside, [`${origin}/sign-in`]);

  // A page on another port is sent the cookie too, and must still be unable to change anything.
  const neighbour = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(neighbour, 'listening');
  t.after(() => neighbour.close().closeAllConnections());
  const other = await context.newPage();
  await other.goto(`http://127.0.0.1:${neighbour.address().port}`);
  const url = `${origin}/settings/prompts/api/v1/prompts/plan/default`;
  const answer = other.waitForResponse(url);
  await other.evaluate((url) => {
    fetch(url, { method: 'POST', mode: 'no-cors', credentials: 'include' }).catch(() => {});
  }, url);
  assert.equal((await answer).status(), 403);
  assert.equal(await nextRun(), 'List ways to ship.');

  // The session ends during an edit, and the text is there after signing in again.
  await ui.editor.fill('Unsaved: <<.Goal>>');
  await context.clearCookies();
  await ui.page.reload();
  await ui.heading('Sign in').waitFor();
  await ui.page.goto(`${origin}/sign-in`);
  await shows(ui.editor, 'Unsaved: <<.Goal>>');
});
