// What a model may send, and how its endpoint may fail.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { manifest, shows } from './harness.js';
import { edit } from './mock-model.js';
import { SET, setUpSandbox, TYPED_SET } from './sandbox-harness.js';

const sets = { kind: SET };

test("a model's markup stays text, and nothing that it names is fetched", async (t) => {
  const { openSet, model, server } = await setUpSandbox(t, { sets });
  const markup = `<img src=x onerror="document.title='ran'"><b>bold</b>`;
  model.models = ['small', markup];
  const ui = await openSet('kind');
  const fetched = [];
  ui.page.on('request', (request) => fetched.push(request.url()));
  const staysText = async (selector) => {
    await ui.page.locator(selector, { hasText: markup }).first().waitFor({ state: 'attached' });
    assert.equal(await ui.page.locator('main').locator('b, img, script').count(), 0, selector);
  };

  const links = `[run](javascript:alert(1)) [in](#token=x) ![pixel](${server.origin}/pixel.png)`;
  model.respond = (completion) =>
    completion
      .say(`${markup}\n\n<script>alert(1)</script>\n\n${links}`)
      .call(markup, markup)
      .finish();
  await ui.button('Test').click();
  for (const selector of ['.markdown p', '.call code', '.call pre', 'option'])
    await staysText(selector);
  const anchors = await ui.reply
    .locator('a')
    .evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
  assert.deepEqual(anchors, [[`${server.origin}/pixel.png`, 'noopener noreferrer']]);

  model.respond = (completion) => completion.refuse(400, markup);
  await ui.button('Test').click();
  await staysText('.reply .notice');
  model.script(edit(markup, markup));
  await ui.ask(markup);
  for (const selector of ['.asked', '.proposal', '.lines']) await staysText(selector);
  assert.deepEqual(
    fetched.filter((url) => !url.startsWith(`${server.origin}/api/`)),
    [],
  );
});

test("a run shows its reply as the prompt's reply type, or why it is none", async (t) => {
  const catalog = await manifest();
  catalog.prompts.plan_question.reply = { type: 'array', items: { type: 'integer' } };
  const options = { manifest: catalog, sets: { typed: TYPED_SET } };
  const { openSet, model } = await setUpSandbox(t, options);
  const ui = await openSet('typed');
  for (const [reply, selector, hasText] of [
    ['[9007199254740993,]', '.parsed', /9007199254740993.*trailing comma/s],
    ['["<b>1</b>"]', '.reply .notice', 'expected a whole number, found "<b>1</b>"'],
  ]) {
    model.respond = (completion) => completion.say(reply).finish();
    await ui.button('Test').click();
    await ui.page.locator(selector, { hasText }).waitFor();
  }
});

test('a reply can be seen raw, and JSON always is', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  const text = String.raw`"C:\\x", "src/**/*.rs", "2*3*4"`;
  model.script(`[${text}]`, `*Try* ${text}`);
  await ui.button('Test').click();
  await shows(ui.reply, `[${text}]`);
  await shows(ui.figures, /^Done/);
  await ui.button('Test').click();
  await shows(ui.reply, /^Try/);
  await ui.button('Raw').click();
  await shows(ui.reply, `*Try* ${text}`);
  await ui.button('Raw').click();
  await shows(ui.reply, /^Try/);
});

test('a huge reply of marks is shown in parts, and the page goes on working', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  const text = ['> ', '*a ', '[', '- a\n', '`a``']
    .map((run) => run.repeat(2000))
    .join('\n\n')
    .padEnd(500_000, 'x');
  model.respond = (completion) => completion.say(text, 500).finish('length');
  await ui.button('Test').click();
  await shows(ui.figures, /^Cut off/);
  await shows(ui.page.locator('.reply .notice'), /cut off.*limit of tokens/);
  const parts = await ui.reply.locator('pre > .part').allTextContents();
  assert.equal(parts.join(''), text.slice(0, 40_000));
  assert.ok(parts.every(({ length }) => length <= 3001));
  await ui.button('Show more (460,000 characters left)').click();
  await ui.button('Show more (420,000 characters left)').waitFor();
  assert.equal(
    await ui.page.locator('.panel').evaluate((one) => one.scrollWidth - one.clientWidth),
    0,
  );
});

test('an edit that runs on and on waits to be asked for', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  for (const text of [
    'Again.\n'.repeat(3000),
    'aא'.repeat(40_000),
    `${'Again. '.repeat(100)}\n`.repeat(500),
  ]) {
    model.respond = (completion) => completion.say(edit(text), 5000).finish();
    await ui.ask('Say more');
    await ui.button('Apply anyway').waitFor();
    await shows(ui.system, SET.system_prompt);
    await ui.button('New chat').click();
  }
});

test('each failure of the model is told, and keeps the edits and the message', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  await ui.system.fill('Unsaved.');
  const unfinished = '---SYSTEM PROMPT--\nHalf\n---USER PROMPT---\n';
  for (const [respond, told] of [
    [(completion) => completion.refuse(401, 'bad key'), /TYPED_PROMPT_LLM_KEY/],
    [(completion) => completion.refuse(429, 'slow down', { 'Retry-After': '3600' }), /3,?600|hour/],
    [(completion) => completion.refuse(500, 'out of memory'), /500.*out of memory/],

    [(completion) => completion.say(unfinished).cut(), /cut|ended|broke/],
  ]) {
    model.respond = respond;
    await ui.ask('Shorten it');
    await shows(ui.failure.last(), told);
    await shows(ui.message, 'Shorten it');
    await shows(ui.system, 'Unsaved.');
  }

  await ui.tab('Run').click();
  await ui.button('Test').click();
  await shows(ui.figures, /^Failed/);
  await shows(ui.reply, /Half/);
  await ui.page.reload();
  await shows(ui.system, 'Unsaved.');
  await ui.tab('Creator').click();
  await shows(ui.message, 'Shorten it');
});

test('a stall is told, and keeps the edits', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets, flags: ['--llm-timeout', '1'] });
  const ui = await openSet('kind');
  await ui.system.fill('Unsaved.');
  model.respond = (completion) => completion.say('So far');
  await ui.button('Test').click();
  await shows(ui.failure, /1 s.*--llm-timeout/);
  await shows(ui.system, 'Unsaved.');
});

test('a short Retry-After is waited out in view', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  const first = model.next();
  await ui.button('Test').click();
  const refused = await first;
  const second = model.next();
  refused.refuse(429, 'slow down', { 'Retry-After': '1' });
  await shows(ui.figures.getByRole('status'), /1 s/);
  (await second).say('At last.').finish();
  await shows(ui.reply, 'At last.');
});

test('Stop ends the request to the model, and keeps what has come', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  const asked = model.next();
  await ui.button('Test').click();
  const completion = (await asked).say('So far');
  await shows(ui.reply, 'So far');
  await ui.button('Stop').click();
  await completion.closed;
  await shows(ui.figures, /^Stopped after/);
  await shows(ui.reply, 'So far');
  await shows(ui.page.locator(':focus'), 'Test');
});

test("the studio's server dying during a reply is told", async (t) => {
  const { openSet, model, server } = await setUpSandbox(t, { sets });
  const ui = await openSet('kind');
  model.respond = (completion) => completion.say('So far');
  await ui.button('Test').click();
  await shows(ui.reply, 'So far');
  await server.stop('SIGKILL');
  await shows(ui.failure, /connection.*broke/);
  await shows(ui.reply, 'So far');
});

test('only tools that are on are offered; options are saved, and calls shown', async (t) => {
  const parameters = { type: 'object', properties: { path: { type: 'string' } } };
  const tools = [
    { name: 'read_file', description: 'Reads.', parameters, enabled: true },
    {
      name: 'search',
      description: 'Finds.',
      parameters,
      enabled: false,
      options: { limit: 5, site: 'docs' },
    },
  ];
  const retired = { enabled: true, depth: 2 };
  const { openSet, model, stored } = await setUpSandbox(t, {
    tools,
    sets: { kind: { ...SET, tools: { retired } } },
  });
  const ui = await openSet('kind');
  await ui.tab('Tools').click();
  await shows(ui.page.locator('.tools > small'), /not defined on this server: retired/);
  await ui.page.getByRole('switch', { name: 'read_file' }).uncheck();
  await ui.page.getByRole('switch', { name: 'search' }).check();
  await ui.box('limit').fill('9');
  await ui.box('limit').fill('nine');
  await shows(ui.page.locator('.option .fault'), /not JSON.*still has 9/);
  await ui.box('site').fill('elsewhere');
  await ui.button('Reset site').click();
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  const expected = { retired, read_file: { enabled: false }, search: { enabled: true, limit: 9 } };
  assert.deepEqual((await stored('kind')).tools, expected);

  model.respond = (completion) =>
    completion.call('search', '{"path":"a.txt"}').finish('tool_calls');
  await ui.script.press('Control+Enter');
  await shows(
    ui.page.locator('.call'),
    /^Tool callsearchnot run\{"path":"a.txt"\}Options: .*"limit":9/,
  );
  await shows(ui.figures, /^Done/);
  assert.deepEqual(
    model.requests.map((sent) => sent.tools.map((tool) => tool.function.name)),
    [['search']],
  );
});

test('a model is typed by hand when the endpoint lists none', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets });
  model.models = null;
  const ui = await openSet('kind');
  await shows(ui.notices, /could not be listed/);
  await ui.box('Model').fill('by-hand');
  await ui.button('Test').click();
  await shows(ui.reply, 'Hello.');
  assert.equal(model.requests[0].model, 'by-hand');

  model.models = ['small'];
  await ui.button('Try again').click();
  await shows(ui.page.locator('.model option:checked'), 'by-hand (not listed)');
  await shows(ui.notices, '');
});

test('with no endpoint the screen says how to start one, and the rest works', async (t) => {
  const { openSet, api } = await setUpSandbox(t, { connected: false });
  const ui = await openSet();
  await shows(ui.page.locator('.welcome .notice'), /No model is connected.*--llm-url/s);
  await ui.page.getByRole('link', { name: 'Catalog' }).click();
  await ui.page.getByRole('link', { name: 'plan_question' }).click();
  await ui.heading('plan_question').waitFor();
  await ui.button('Open in sandbox').click();
  await shows(ui.page.locator('.panel .notice'), /--llm-url/);
  assert.equal(await ui.button('Test').count(), 0);
  await ui.system.fill('Mine: <<.Goal>>');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  await ui.button('Promote').click();
  await shows(ui.notices, /^Promoted/);
  assert.equal((await api('GET', 'plan_question')).prompt, 'Mine: <<.Goal>>');
});
