import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, dropAnswers, holdAnswer, manifest, setUp, shows } from './harness.js';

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

test("each tab's text survives a save in another, a restart and signing out", async (t) => {
  const options = { manifest: await manifest(), users: [ADMIN] };
  const { server, open } = await setUp(t, options);
  const [one, other] = [await open('plan_question'), await open('plan_question')];
  await one.editor.fill(MINE);
  await other.editor.fill(THEIRS);
  const untouched = await open('plan_question');
  await shows(untouched.editor, 'How to <<.Goal>>?');
  await other.button('Save').click();
  await shows(other.state, 'Saved as revision 1');

  const token = 'another-token-for-tests-only';
  await server.start({ ...options, users: [{ ...ADMIN, token }] });
  await one.button('Sign out').click();
  await one.page.getByLabel('Access token').fill(token);
  await one.button('Sign in').click();
  await shows(one.editor, MINE);
  await one.page.reload();
  await shows(one.editor, MINE);
  await one.button('Keep mine').click();
  await shows(one.state, 'Saved as revision 2');

  await untouched.page.goto('about:blank');
  const fresh = await open('plan_question', token);
  await shows(fresh.state, 'Saved as revision 2');
  assert.equal(await fresh.page.evaluate(() => localStorage.length), 0);
});

test("a new tab takes a closed tab's text, and is offered an open one's", async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const [closed, stillOpen] = [await open('plan_question'), await open('plan_question')];
  await closed.editor.fill(MINE);
  await stillOpen.editor.fill(THEIRS);
  await closed.page.close({ runBeforeUnload: true });
  await stillOpen.page.waitForFunction(() => Object.keys(localStorage).join().includes('closed'));
  const ui = await open('plan_question');
  await shows(ui.editor, MINE);
  await ui.page.getByText('Show it').click();
  await shows(ui.notices.locator('ins'), THEIRS);
  await ui.button('Edit it here').click();
  await ui.confirm('Discard');
  await shows(ui.editor, THEIRS);
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 1');
  await shows(ui.notices, '');

  // The first release kept one draft for all tabs.
  await ui.page.evaluate((text) => {
    const key = [
      'prompt-studio',
      '/',
      'draft',
      document.querySelector('.user').title,
      'plan_system',
    ];
    localStorage.setItem(JSON.stringify(key), JSON.stringify({ text, base: 0 }));
  }, MINE);
  await ui.tab('plan_system').click();
  await shows(ui.editor, MINE);
});

test('a change whose answer is lost counts as made, and a stale history is right', async (t) => {
  const { open, api } = await setUp(t, { manifest: await manifest() });
  const ui = await open('plan_question');
  const saveUnanswered = async (text) => {
    await ui.editor.fill(text);
    const network = await dropAnswers(ui.page, '**/prompts/plan_question');
    await ui.button('Save').click();
    await shows(ui.notices, /^Not saved, as far as this page can tell/);
    await network.mend();
  };
  await saveUnanswered(MINE);
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 1');
  await shows(ui.notices, '');

  await saveUnanswered(`${MINE} again`);
  await ui.editor.fill(`${MINE} and more`);
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 3');

  await api('PUT', 'plan_question', { prompt: THEIRS });
  await ui.tab('History').click();
  await shows(ui.state, 'Saved as revision 4');
  await ui.page.locator('.revision summary', { hasText: 'Revision 3' }).click();
  await shows(ui.page.locator('del, ins'), `${THEIRS}${MINE} and more`);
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
