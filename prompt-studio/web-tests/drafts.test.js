import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, holdAnswer, manifest, setUp, shows } from './harness.js';

const MINE = 'Mine: <<.Goal>>';
const THEIRS = 'Theirs: <<.Goal>>';

test('a draft survives a reload and a failed save, and belongs to one user', async (t) => {
  const second = { ...ADMIN, id: 'second', token: 'second-token-for-tests-only' };
  const options = { manifest: await manifest(), users: [ADMIN, second] };
  const { server, open, api } = await setUp(t, options);
  const ui = await open('plan_question');
  await ui.editor.fill(MINE);
  await ui.page.reload();
  await shows(ui.editor, MINE);
  await shows(ui.state, 'Unsaved changes');
  await shows((await open('plan_question', second.token)).editor, 'How to <<.Goal>>?');

  await server.stop();
  await ui.button('Save').click();
  await shows(ui.notices, /^Not saved.*cannot be reached/);
  await shows(ui.editor, MINE);

  await server.start(options);
  await ui.page.reload();
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 1');
  assert.equal((await api('GET', 'plan_question')).prompt, MINE);
  assert.equal(await ui.page.evaluate(() => localStorage.length), 0);
});

test('a conflict keeps the draft, shows the other version, and lets either win', async (t) => {
  const { open, api } = await setUp(t, { manifest: await manifest() });
  const ui = await open('plan_question');
  await ui.editor.fill(MINE);
  await api('PUT', 'plan_question', { prompt: THEIRS });
  await ui.button('Save').click();
  await shows(ui.notices, /changed elsewhere/);

  await ui.page.reload();
  await shows(ui.editor, MINE);
  await ui.page.getByText('Compare the two').click();
  await shows(ui.notices.locator('del'), THEIRS);
  await shows(ui.notices.locator('ins'), MINE);
  assert.equal((await api('GET', 'plan_question')).prompt, THEIRS);
  await ui.button('Keep mine').click();
  await shows(ui.state, 'Saved as revision 2');
  assert.equal((await api('GET', 'plan_question')).prompt, MINE);

  await ui.editor.fill(`${MINE} again`);
  await api('PUT', 'plan_question', { prompt: THEIRS });
  await ui.button('Save').click();
  await ui.button('Take theirs').click();
  await ui.confirm('Discard');
  await shows(ui.editor, THEIRS);
  await shows(ui.state, 'Saved as revision 3');
});

test('what is typed during a save stays, and saves without a conflict', async (t) => {
  const { open, api } = await setUp(t, { manifest: await manifest() });
  const ui = await open('plan_question');
  await ui.editor.fill(MINE);
  const save = await holdAnswer(ui.page, '**/prompts/plan_question');
  await ui.button('Save').click();
  await save.arrived;
  await ui.editor.fill(`${MINE} and more`);
  save.release();
  await shows(ui.state, 'Unsaved changes');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 2');
  assert.equal((await api('GET', 'plan_question')).prompt, `${MINE} and more`);
});

test("a save in another tab does not take this tab's draft", async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const [one, other] = [await open('plan_question'), await open('plan_question')];
  await one.editor.fill(MINE);
  await other.editor.fill(THEIRS);
  await other.button('Save').click();
  await shows(other.state, 'Saved as revision 1');
  await one.page.reload();
  await shows(one.editor, MINE);
  await shows(one.notices, /changed elsewhere/);
});

test('a changed default makes a prompt outdated, and can be merged', async (t) => {
  const options = { manifest: await manifest(), users: [ADMIN] };
  const { server, open, api } = await setUp(t, options);
  await api('PUT', 'plan_system', { prompt: 'You plan well.\n\nGoal: <<.Goal>>\n\nBe brief.' });
  await api('PUT', 'plan_question', { prompt: MINE });
  options.manifest.prompts.plan_system.default[4] = 'Be thorough.';
  options.manifest.prompts.plan_question.default = [THEIRS];
  await server.start(options);

  const ui = await open('plan_system');
  await shows(ui.badge, 'outdated');
  await ui.button('Merge the new default').click();
  await shows(ui.editor, 'You plan well.\n\nGoal: <<.Goal>>\n\nBe thorough.');
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');

  await ui.tab('plan_question').click();
  await shows(ui.notices, /overlap/);
  await ui.button('Merge the new default').click();
  await shows(ui.marks, '<<<<<<< ours>>>>>>> theirs');
  await ui.button('Save').click();
  await shows(ui.notices, /Not saved/);
  assert.equal((await api('GET', 'plan_question')).prompt, MINE);
  await ui.editor.fill('Ours: <<.Goal>>');
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');
});

test('a renamed field makes a prompt broken, until it is fixed', async (t) => {
  const options = { manifest: await manifest(), users: [ADMIN] };
  const { server, open, api } = await setUp(t, options);
  await api('PUT', 'plan_question', { prompt: MINE });
  const question = options.manifest.prompts.plan_question;
  question.default = ['How to <<.Aim>>?'];
  question.types[0].fields[0].name = 'aim';
  await server.start(options);

  const ui = await open('plan_question');
  await shows(ui.badge, 'broken');
  await shows(ui.notices, /not in use/);
  await shows(ui.marks, /^\.?Goal$/);
  await ui.editor.fill('Mine: <<.Aim>>');
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');
});

test('a version from before its prompt was locked can be removed', async (t) => {
  const options = { manifest: await manifest(), users: [ADMIN] };
  const { server, open, api } = await setUp(t, options);
  await api('PUT', 'plan_question', { prompt: MINE });
  options.manifest.prompts.plan_question.options.overrides = 'none';
  await server.start(options);

  const ui = await open('plan_question');
  await shows(ui.notices, /^Locked.*not in use/);
  await shows(ui.editor, MINE);
  await ui.button('Reset').click();
  await ui.confirm('Reset');
  await shows(ui.editor, 'How to <<.Goal>>?');
});

test('a long history comes a page at a time', async (t) => {
  const { open, api } = await setUp(t, { manifest: await manifest() });
  for (let n = 1; n <= 23; n++) await api('PUT', 'plan_question', { prompt: `${n} <<.Goal>>` });
  const ui = await open('plan_question');
  await ui.tab('History').click();
  await ui.button('Show older').click();
  await ui.button('Roll back to revision 1').waitFor();
  assert.equal(await ui.page.locator('.revision').count(), 23);
  assert.equal(await ui.button('Show older').count(), 0);
});
