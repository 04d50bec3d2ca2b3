// The whole path of a deployment: Apache, the studio on PostgreSQL, and a model over TLS.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { shows } from '../harness.js';
import { mockModel } from '../mock-model.js';
import { SET, setUpSandbox } from '../sandbox-harness.js';
import { apache, temporaryFolder } from './apache.js';

const run = promisify(execFile);

/** Serves the studio under a prefix, compressed, and gives up after 14 s of silence. */
async function behindApache(t) {
  assert.ok(process.env.TEST_POSTGRES_URL, 'run this under .ci/postgres');
  const flags = ['--database', process.env.TEST_POOLER_URL];
  const studio = await setUpSandbox(t, { sets: { brief: SET }, flags });
  const settings = `ProxyPass /tools/prompts/ ${studio.server.origin}/ timeout=14
    SetOutputFilter DEFLATE`;
  const root = `http://127.0.0.1:${await apache(t, settings)}/tools/prompts`;
  return { ...studio, root, ui: await studio.openSet('brief', root) };
}

test('a set and a prompt are saved again and again through a compressing proxy', async (t) => {
  const { ui, root, api, put, stored } = await behindApache(t);
  // Apache leaves a short answer as it is.
  const long = 'Be kind. '.repeat(100);
  for (const text of [`One. ${long}`, `Two. ${long}`, `Three. ${long}`]) {
    await ui.system.fill(text);
    const answer = ui.page.waitForResponse((one) => one.request().method() === 'PUT');
    await ui.button('Save').click();
    assert.match((await answer).headers().etag, /-gzip"$/);
    await shows(ui.state, 'Saved');
    assert.equal((await stored('brief')).system_prompt, text);
  }
  await ui.system.fill('Mine.');
  await put('brief', { system_prompt: 'Theirs.' });
  await ui.button('Save').click();
  await ui.button('Keep mine').waitFor();
  assert.equal((await stored('brief')).system_prompt, 'Theirs.');

  await ui.page.goto(`${root}/#/prompts/plan_question`);
  await shows(ui.editor, 'How to <<.Goal>>?');
  for (const text of ['One: <<.Goal>>', 'Two: <<.Goal>>']) {
    await ui.editor.fill(text);
    await ui.button('Save').click();
    await shows(ui.state, /^Saved/);
    assert.equal((await api('GET', 'plan_question')).prompt, text);
  }
});

test('a reply streams through the proxy, and outlasts its timeout in silence', async (t) => {
  const { ui, model } = await behindApache(t);
  const asked = model.next();
  await ui.button('Test').click();
  const completion = (await asked).say('Once');
  await shows(ui.reply, 'Once');
  await sleep(16_000);
  completion.say(' more').finish();
  await shows(ui.figures, /^Done in/);
  await shows(ui.reply, 'Once more');
});

test('a model is reached over TLS with its key, and only if its certificate is good', async (t) => {
  const [folder, model, key] = [await temporaryFolder(t), await mockModel(t), 'key-for-tests-only'];
  for (const name of ['ours', 'other']) {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=${name}
      -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
      -keyout ${name}.key -out ${name}.pem`;
    await run('openssl', args.split(/\s+/), { cwd: folder });
  }
  const port = await apache(
    t,
    `SSLEngine on
    SSLCertificateFile "${join(folder, 'ours.pem')}"
    SSLCertificateKeyFile "${join(folder, 'ours.key')}"
    ProxyPass /v1 ${model.url}
    <Location />
      Require expr %{HTTP:Authorization} == 'Bearer ${key}'
    </Location>`,
  );
  const ask = ({ host = '127.0.0.1', trusted = 'ours.pem', sent = key }) => {
    const args = ['test', '-', '--llm-url', `https://${host}:${port}/v1`];
    const env = { SSL_CERT_FILE: trusted, TYPED_PROMPT_LLM_KEY: sent };
    const running = run(process.env.TYPED_PROMPT_CLI, args, { cwd: folder, env });
    running.child.stdin.end(JSON.stringify(SET));
    return running;
  };
  await assert.rejects(ask({ trusted: 'other.pem' }), { code: 3, stderr: /TLS.*UnknownIssuer/ });
  await assert.rejects(ask({ host: 'localhost' }), { code: 3, stderr: /TLS.*not valid for name/ });
  await assert.rejects(ask({ sent: 'another-key' }), { code: 3, stderr: /HTTP 403/ });
  assert.deepEqual(model.requests, []);
  assert.equal((await ask({})).stdout, 'Hello.\n');
});
