import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { ADMIN, holdAnswer, manifest, parts, setUp, shows } from './harness.js';

test('mistype a field, see the error, fix, preview, save, roll back and reset', async (t) => {
  const { open, api } = await setUp(t);
  const ui = await open('specialist_question');
  const original = await api('GET', 'specialist_question');
  await shows(ui.editor, original.default);
  await shows(ui.badge, 'default');

  // The emoji are two UTF-16 units each, but one column.
  await ui.editor.fill('First\n🙂🙂 <<.Questoin>>');
  await shows(ui.problems, /Questoin.*did you mean.*question/is);
  await shows(ui.marks, /^\.?Questoin$/);
  await ui.button('Save').click();
  await shows(ui.notices, /^Not saved/);
  assert.equal((await api('GET', 'specialist_question')).revision, null);

  await ui.problems.first().click();
  await ui.page.keyboard.insertText((await ui.marks.textContent()).replace('Questoin', 'Question'));
  const first = 'First\n🙂🙂 <<.Question>>';
  await shows(ui.editor, first);
  await shows(ui.messages, `First\n🙂🙂 ${original.sample_data.question}`);
  await shows(ui.marks, '');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 1');
  await shows(ui.badge, 'custom');

  await ui.editor.fill('Second <<.Question>>');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 2');
  await ui.tab('Diff').click();
  await shows(ui.page.locator('ins'), /^Second <<.Question>>$/);

  await ui.tab('History').click();
  await ui.button('Roll back to revision 1').click();
  await shows(ui.editor, first);
  await shows(ui.page.locator('.revision').first(), /Revision 3.*Rolled back to 1/);
  assert.equal((await api('GET', 'specialist_question')).prompt, first);

  await ui.button('Reset').click();
  await ui.confirm('Reset');
  await shows(ui.editor, original.default);
  await shows(ui.badge, 'default');
  assert.equal((await api('GET', 'specialist_question')).revision, null);
});

test('the preview takes pasted data, and says what is wrong with it', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const ui = await open('plan_question');
  await shows(ui.messages, 'How to ship?');
  await ui.page.locator('.data summary').click();
  for (const [json, fault] of [
    ['{"goal":', /not a JSON object/],
    ['{"gaol": "x"}', /gaol.*no such field/],
  ]) {
    await ui.data.fill(json);
    await shows(ui.page.locator('.preview .notice'), fault);
  }
  await ui.data.fill('{"goal": "rest"}');
  await shows(ui.messages, 'How to rest?');
  await ui.button('Use the sample').click();
  await shows(ui.messages, 'How to ship?');
});

test('the preview counts tokens, and shows what a budget cuts', async (t) => {
  const { open } = await setUp(t);
  const ui = await open('retrieval_answer');
  await shows(ui.page.locator('.preview .tokens').first(), /^\d+ tokens$/);
  const total = ui.page.locator('.preview .cuts');
  const whole = parseInt(await total.innerText());
  await ui.page.getByLabel('Token budget').fill(`${whole - 1}`);
  await shows(total, /retrieval_answer.history: dropped \d+ of \d+ messages/);
  assert.ok(parseInt(await total.innerText()) < whole);
  await ui.page.getByLabel('Token budget').fill('5');
  await shows(ui.page.locator('.preview .notice'), /needs at least \d+ tokens/);
});

test('a click inserts a field to suit the loop around the cursor, and can be undone', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const ui = await open('everything');
  await ui.tab('Fields').click();
  await ui.editor.fill('<<range .Work.Parts>>');
  await ui.field('goal').click();
  await shows(ui.editor, '<<range .Work.Parts>><<$.Goal>>');
  await ui.page.keyboard.press('Control+z');
  await shows(ui.editor, '<<range .Work.Parts>>');
});

test('the fields of variants are marked, and inserted with their guards', async (t) => {
  const fixture = new URL('../../tests/suite/fixtures/manifest-format-2.json', import.meta.url);
  const { open } = await setUp(t, { manifest: JSON.parse(await readFile(fixture, 'utf8')) });
  const ui = await open('run');
  await ui.tab('Fields').click();
  await ui.page.getByText('size(text: untrusted text) -> integer').waitFor();
  await ui.editor.fill('<<range .Steps>>');
  await ui.field('steps[].value in Shell').click();
  await shows(ui.editor, '<<range .Steps>><<if eq . "Shell">><<.Value>><<end>>');
});

test('a late answer does not replace a newer one', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const ui = await open('plan_system');
  await shows(ui.verdict, 'No problems');

  const check = await holdAnswer(ui.page, '**/validate');
  await ui.editor.fill('<<.Gaol>>');
  await check.arrived;
  const dropped = ui.page.waitForEvent('requestfailed', (call) => call.url().endsWith('/validate'));
  await ui.editor.fill('Newer <<.Goal>>');
  await shows(ui.messages, 'Newer ship');
  check.release();
  assert.deepEqual((await dropped).postDataJSON(), { prompt: '<<.Gaol>>' });
  await shows(ui.verdict, 'No problems');

  const load = await holdAnswer(ui.page, '**/prompts/plan_question');
  await ui.tab('plan_question').click();
  await load.arrived;
  await ui.tab('plan_system').click();
  await shows(ui.editor, 'Newer <<.Goal>>');
  const answered = ui.page.waitForResponse('**/prompts/plan_question');
  load.release();
  await (await answered).finished();
  await ui.editor.fill('Newest <<.Goal>>');
  await shows(ui.messages, 'Newest ship');
  await shows(ui.page.locator('h1'), 'plan_system');
});

test('markup stays text', async (t) => {
  const markup = (where) => `<img src=x onerror="document.title='ran'"><b>${where}</b>`;
  const catalog = await manifest();
  const plan = catalog.prompts.plan_question;
  plan.group = markup('group');
  plan.description = plan.types[0].description = markup('description');
  Object.assign(plan.types[0].fields[0], {
    description: markup('field'),
    example: markup('sample'),
  });
  const { open } = await setUp(t, { manifest: catalog, users: [{ ...ADMIN, id: markup('user') }] });
  const ui = await open('plan_question');
  const staysText = async (selector, where) => {
    await ui.page
      .locator(selector, { hasText: markup(where) })
      .first()
      .waitFor();
    assert.equal(await ui.page.locator('b, img[src=x]').count(), 0, where);
  };

  await staysText('nav h2', 'group');
  await staysText('.group-bar', 'group');
  await staysText('footer', 'user');
  await staysText('.description', 'description');
  await staysText('.messages', 'sample');
  await ui.editor.fill(`${markup('body')} <<.Goal>>`);
  await staysText('.lines', 'body');
  await staysText('.messages', 'body');
  await ui.page.locator('.data summary').click();
  await ui.data.fill(JSON.stringify({ goal: markup('data') }));
  await staysText('.messages', 'data');
  await ui.button('Save').click();
  for (const [tab, where] of [
    ['Fields', 'field'],
    ['Diff', 'body'],
    ['History', 'user'],
  ]) {
    await ui.tab(tab).click();
    await staysText('.panel', where);
  }
  await ui.page.evaluate(
    (name) => (location.hash = `#/prompts/${encodeURIComponent(name)}`),
    markup('link'),
  );
  await staysText('.stage', 'link');
  assert.equal(await ui.page.title(), 'Prompt Studio');
});

test('a locked prompt and a view-only user get a read-only editor', async (t) => {
  const viewer = {
    id: 'viewer',
    token: 'viewer-token-for-tests-only',
    privileges: ['settings.prompts.view'],
  };
  const { open } = await setUp(t, { manifest: await manifest(), users: [ADMIN, viewer] });
  for (const [type, user, reason, panel] of [
    ['quote', ADMIN, /^Locked/, 'Preview'],
    ['plan_system', viewer, /^View only/, 'Fields'],
  ]) {
    const ui = await open(type, user.token);
    await shows(ui.notices, reason);
    await shows(ui.page.getByRole('tab', { selected: true }).last(), panel);
    assert.equal(await ui.editor.isEditable(), false);
    assert.equal(await ui.button('Save').count(), 0);
  }
});

test('without a token the page asks for one, and then shows the linked prompt', async (t) => {
  const { server, context } = await setUp(t, { manifest: await manifest(), users: [ADMIN] });
  const ui = parts(await context.newPage());
  await ui.page.goto(`${server.origin}/#/prompts/plan_question`);
  await ui.page.getByLabel('Access token').fill('wrong');
  await ui.button('Sign in').click();
  await shows(ui.page.getByRole('alert'), /not accepted/);
  await ui.page.getByLabel('Access token').fill(ADMIN.token);
  await ui.button('Sign in').click();
  await shows(ui.editor, 'How to <<.Goal>>?');

  await ui.button('Sign out').click();
  await ui.heading('Sign in').waitFor();
  await ui.page.goto(`${server.origin}/#token=${ADMIN.token}`);
  await ui.editor.waitFor();
  assert.equal(ui.page.url(), `${server.origin}/#/prompts/everything`);
});
