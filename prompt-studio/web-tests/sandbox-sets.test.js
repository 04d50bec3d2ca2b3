// Keeping sets and their drafts, and who can reach them how.
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ADMIN, dropAnswers, holdAnswer, shows } from './harness.js';
import { SET, setUpSandbox, TYPED_SET } from './sandbox-harness.js';

test('create, save, look through the history, restore, delete and bring back', async (t) => {
  const { openSet, stored } = await setUpSandbox(t);
  const ui = await openSet();
  await ui.button('Create a set').click();
  await ui.name('no spaces', 'Create');
  await shows(ui.page.getByRole('alert'), /letters.*digits/);
  await ui.name('tone', 'Create');
  for (const text of ['First.', 'Second.']) {
    await ui.system.fill(text);
    await ui.system.press('Control+s');
    await shows(ui.state, 'Saved');
  }
  await shows(ui.link('tone'), /^tonelarge\d/);
  await ui.button('New set').click();
  await ui.name('tone', 'Create');
  await shows(ui.page.getByRole('alert'), /has this name already/);
  await ui.confirm('Cancel');

  await ui.tab('History').click();
  await ui.page.locator('.revision summary').first().click();
  await shows(ui.page.locator('del, ins'), 'First.Second.');
  await ui
    .button(/^Restore/)
    .first()
    .click();
  await shows(ui.system, 'First.');
  assert.equal((await stored('tone')).system_prompt, 'First.');

  await ui.button('Delete').click();
  await ui.confirm('Delete');
  await shows(ui.listed('Deleted'), 'tone');
  await shows(ui.notices, /is deleted/);
  await ui
    .button(/^Restore/)
    .first()
    .click();
  await shows(ui.system, 'First.');
  await shows(ui.listed('Sets'), 'tone');
});

test('a long history comes a page at a time, and a link may be in any letter case', async (t) => {
  const { openSet, put } = await setUpSandbox(t);
  for (let n = 1; n <= 23; n++) await put('kind', { ...SET, system_prompt: `Version ${n}` });
  const ui = await openSet('kind');
  await ui.page.evaluate(() => (location.hash = '#/sandbox/KIND'));
  await ui.page.waitForURL(/kind$/);
  await ui.tab('History').click();
  await ui.button('Show older').click();
  await ui.page.locator('summary:focus').press('Enter');
  await shows(ui.page.locator('del, ins'), 'Version 2Version 3');
  assert.equal(await ui.page.locator('.revision').count(), 23);
  assert.equal(await ui.button('Show older').count(), 0);
});

test('unknown keys survive a save and a duplicate, digit for digit', async (t) => {
  const { openSet, call } = await setUpSandbox(t);
  const unknown = '"model_usage":{"id":9007199254740993}';
  await call(
    'PUT',
    'promptsets/kind',
    `{${unknown},${JSON.stringify({ name: 'kind', ...SET }).slice(1)}`,
  );
  const ui = await openSet('kind');
  await ui.system.fill('Saved.');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  await ui.system.fill('Copied.');
  await ui.button('Duplicate').click();
  await ui.confirm('Duplicate');
  await ui.heading('kind-copy').waitFor();
  for (const [name, text] of Object.entries({ kind: 'Saved.', 'kind-copy': 'Copied.' })) {
    const json = await call('GET', `promptsets/${name}`);
    assert.ok(json.includes(unknown) && json.includes(text), json);
  }
});

test('a draft survives a switch, a dead server, a refused token and a reload', async (t) => {
  const { openSet, server, options, stored } = await setUpSandbox(t, {
    sets: { one: SET, other: SET },
  });
  const ui = await openSet('one');
  await ui.system.fill('Mine.');
  await ui.link('other').click();
  await shows(ui.system, SET.system_prompt);

  await server.stop();
  await ui.link('one').click();
  await shows(ui.system, 'Mine.');
  await ui.button('Save').click();
  await shows(ui.notices, /^Not saved.*cannot be reached/);

  const token = 'another-token-for-tests-only';
  await server.start({ ...options, users: [{ ...ADMIN, token }] });
  await ui.button('Save').click();
  await ui.page.getByLabel('Access token').fill(token);
  await ui.button('Sign in').click();
  await shows(ui.system, 'Mine.');
  await ui.page.reload();

  await shows(ui.system, 'Mine.');
  const save = await holdAnswer(ui.page, '**/promptsets/one');
  await ui.button('Save').click();
  await save.arrived;
  await ui.script.fill('Typed during the save');
  save.release();
  await shows(ui.state, 'Unsaved changes');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  assert.equal(await ui.page.evaluate(() => localStorage.length), 0);
  await server.start(options);
  const { system_prompt, test_script } = await stored('one');
  assert.deepEqual([system_prompt, test_script], ['Mine.', 'Typed during the save']);
});

test('a set that is changed or deleted elsewhere keeps the draft, and either can win', async (t) => {
  const { openSet, put, call, stored } = await setUpSandbox(t, { sets: { kind: SET } });
  const ui = await openSet('kind');
  const race = async (mine, elsewhere) => {
    await ui.system.fill(mine);
    await elsewhere();
    await ui.button('Save').click();
    await shows(ui.notices, /elsewhere/);
  };
  await race('Mine.', () => put('kind', { ...SET, system_prompt: 'Theirs.' }));
  await ui.page.reload();
  await ui.page.getByText('Compare the two').click();
  await shows(ui.notices.locator('del, ins'), 'Theirs.Mine.');
  await ui.button('Take theirs').click();
  await ui.confirm('Discard');
  await shows(ui.system, 'Theirs.');

  for (const [mine, elsewhere] of [
    ['Over theirs.', () => put('kind', SET)],
    ['After a deletion.', () => call('DELETE', 'promptsets/kind')],
  ]) {
    await race(mine, elsewhere);
    await ui.button('Keep mine').click();
    await shows(ui.state, 'Saved');
    assert.equal((await stored('kind')).system_prompt, mine);
  }
});

test("a set's drafts are each tab's own, and a lost answer is no failure", async (t) => {
  const { openSet, stored } = await setUpSandbox(t, { sets: { kind: SET } });
  const [one, other] = [await openSet('kind'), await openSet('kind')];
  await one.system.fill('Mine.');
  await other.system.fill('Theirs.');
  const network = await dropAnswers(other.page, '**/promptsets/kind');
  await other.button('Save').click();
  await shows(other.notices, /Another tab has unsaved text.*Not saved, as far/);
  await network.mend();
  await other.button('Save').click();
  await shows(other.state, 'Saved');
  assert.doesNotMatch((await other.notices.allTextContents()).join(), /Not saved/);

  await one.button('Sign out').click();
  await one.page.getByLabel('Access token').fill(ADMIN.token);
  await one.button('Sign in').click();
  await shows(one.system, 'Mine.');
  await one.button('Keep mine').click();
  await shows(one.state, 'Saved');
  assert.equal((await stored('kind')).system_prompt, 'Mine.');
});

test('a dialog ends with its screen', async (t) => {
  const { openSet } = await setUpSandbox(t, { sets: { one: SET, other: SET } });
  const ui = await openSet('one');
  await ui.link('other').click();
  await ui.heading('other').waitFor();
  await ui.system.fill('Mine.');
  await ui.button('Discard').click();
  await ui.page.goBack();
  await ui.heading('one').waitFor();
  await shows(ui.page.locator('dialog'), '');
});

test('a damaged file is named, hides no other set, and can be mended', async (t) => {
  const { openSet, fileOf, stored } = await setUpSandbox(t, { sets: { sound: SET, torn: SET } });
  const file = await fileOf('torn');
  await writeFile(file, '{"name": "torn", "system_pro');
  await writeFile(join(dirname(file), 'my notes.json'), '{}');
  const ui = await openSet('sound');
  await shows(ui.listed('Damaged files'), 'my notes.jsontorn.json');
  await shows(ui.listed('Sets'), 'sound');
  await ui.link('torn').click();
  await shows(ui.notices, /damaged.*torn\.json/);
  await ui
    .button(/^Restore/)
    .last()
    .click();
  await shows(ui.system, SET.system_prompt);

  await ui.tab('History').click();
  await ui.page.locator('.revision summary').first().click();
  await shows(ui.page.locator('ins').first(), SET.system_prompt);

  await ui.system.fill('Mine.');
  await writeFile(file, '[');
  await ui.button('Save').click();
  await shows(ui.notices, /damaged.*still in the editors/);
  await ui.button('Keep mine').click();
  await shows(ui.state, 'Saved');
  assert.equal((await stored('torn')).system_prompt, 'Mine.');

  await writeFile(file, '');
  await ui.page.reload();
  await ui.button('Delete the file').click();
  await ui.confirm('Delete');
  await shows(ui.listed('Deleted'), 'torn');
});

test('a set whose prompt has left the catalog can become a plain one', async (t) => {
  const { openSet, server, options, stored } = await setUpSandbox(t, { sets: { plan: TYPED_SET } });
  delete options.manifest.prompts.plan_question;
  await server.start(options);
  const ui = await openSet('plan');
  await ui.button('Make it a plain set').click();
  await shows(ui.notices, '');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  assert.equal((await stored('plan')).catalog_prompt, undefined);
});

test('a view-only user can read a set and its runs, and change or run nothing', async (t) => {
  const { openSet, server, options, put, call, model } = await setUpSandbox(t, {
    sets: { plan: SET },
  });
  await put('plan', TYPED_SET);
  await call('POST', 'sandbox/test', { set: { name: 'plan', ...TYPED_SET } });
  await server.start({ ...options, users: [{ ...ADMIN, privileges: ['settings.prompts.view'] }] });
  const ui = await openSet('plan');
  await shows(ui.notices, /^View only/);
  await shows(ui.system, TYPED_SET.system_prompt);
  await ui.system.press('Control+Enter');
  await ui.page.getByText('Recent test runs').click();
  await ui.page.locator('.session').click();
  await shows(ui.reply, 'Hello.');

  const changes = /^(Save|New|Duplicate|Delete|Promote|Test|Compare|Send|Restore|Fill|Open in)/;
  for (const [tab, last] of [
    ['Run', '.session'],
    ['Creator', '.chat'],
    ['History', '.revision'],
  ]) {
    await ui.tab(tab).click();
    await ui.page.locator(last).first().waitFor();
    assert.deepEqual(await ui.button(changes).allTextContents(), []);
    assert.equal(await ui.page.locator('main :is(:read-write, select:enabled)').count(), 0);
  }
  await ui.page.getByRole('link', { name: 'plan_question' }).click();
  await ui.editor.waitFor();
  assert.equal(await ui.button(changes).count(), 0);
  assert.equal(model.requests.length, 1);
});

test('a server without a sandbox shows no way to one', async (t) => {
  const { open, context } = await setUpSandbox(t);
  await context.route('**/api/v1/me', async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: { ...json, sandbox: false } });
  });
  const ui = await open('plan_question');
  assert.equal(await ui.page.getByText(/sandbox/i).count(), 0);
  await ui.page.evaluate(() => (location.hash = '#/sandbox/'));
  await ui.page.waitForURL(/#\/prompts\//);
});

test('the sandbox works under a prefix, by keyboard, in a narrow window', async (t) => {
  const { openSet, context, server } = await setUpSandbox(t, { sets: { plan: TYPED_SET } });
  const root = `${server.origin}/teams/7`;
  await context.route(`${server.origin}/**`, async (route) => {
    const url = route.request().url();
    if (!url.startsWith(root)) return route.abort();
    return route.fulfill({
      response: await route.fetch({ url: url.replace(root, server.origin) }),
    });
  });
  const ui = await openSet('plan', root);
  const { keyboard } = ui.page;
  await ui.page.setViewportSize({ width: 380, height: 700 });
  await keyboard.press('Control+k');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await keyboard.type('keys');
  await keyboard.press('Enter');
  await ui.heading('keys').waitFor();
  for (const text of ['System.', '', 'Script.']) {
    await keyboard.type(text);
    await keyboard.press('Tab');
  }
  await keyboard.press('Control+Enter');
  await ui.page.getByText('Sent 2 messages').press('Enter');
  await shows(ui.messages, 'System.Script.');
  await shows(ui.reply, 'Hello.');

  await keyboard.press('Control+k');
  await keyboard.type('plan');
  await keyboard.press('Enter');
  await ui.heading('plan').waitFor();
  for (const tab of await ui.page.getByRole('tab').all()) {
    await tab.click();
    assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 380);
  }
});
