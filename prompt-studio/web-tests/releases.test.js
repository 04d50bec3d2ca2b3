// What a new release of the application does to overrides, drafts and open tabs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, manifest, returnTo, setUp, shows } from './harness.js';

const MINE = 'Mine: <<.Goal>>';
const THEIRS = 'Theirs: <<.Goal>>';
const plan = (first, last) => `${first}\n\nGoal: <<.Goal>>\n\n${last}`;

/** Adds `release`, which restarts the server after a change to the catalog's prompts. */
async function setUpReleases(t) {
  const options = { manifest: await manifest(), users: [ADMIN] };
  const base = await setUp(t, options);
  const release = (change) => {
    change(options.manifest.prompts);
    return base.server.start(options);
  };
  return { ...base, release };
}

test('a changed default is merged or declined, and no other save settles it', async (t) => {
  const { release, open, api } = await setUpReleases(t);
  await api('PUT', 'plan_system', { prompt: plan('You plan well.', 'Be brief.') });
  await api('PUT', 'plan_question', { prompt: MINE });
  await release(({ plan_system, plan_question }) => {
    plan_system.default[4] = 'Be thorough.';
    plan_question.default = [THEIRS];
  });

  const ui = await open('plan_system');
  await ui.editor.press('Control+s');
  await ui.editor.fill(plan('You plan best.', 'Be brief.'));
  await ui.editor.press('Control+s');
  await shows(ui.state, 'Saved as revision 2');
  await shows(ui.badge, 'outdated');
  await ui.button('Merge the new default').dblclick();
  await shows(ui.editor, plan('You plan best.', 'Be thorough.'));
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');

  await ui.tab('plan_question').click();
  await shows(ui.notices, /overlap/);
  await ui.button('Merge the new default').click();
  await shows(ui.marks, '<<<<<<< ours=======>>>>>>> theirs');
  await ui.editor.fill(`${MINE}\n=======\n${THEIRS}`);
  await ui.button('Save').click();
  await shows(ui.notices, /^Not saved.*left over/);
  await ui.editor.fill(MINE);
  await ui.button('Decline it and save').click();
  await shows(ui.badge, 'custom');
  assert.equal((await api('GET', 'plan_question')).prompt, MINE);
});

test('an edit that began before a release is merged with its default', async (t) => {
  const { release, open, api } = await setUpReleases(t);
  const [ui, idle] = [await open('plan_system'), await open('plan_question')];
  await ui.editor.fill(plan('You plan well.', 'Be brief.'));
  await idle.editor.fill(MINE);
  await release(({ plan_system, plan_question }) => {
    plan_system.default.push('Cite sources.');
    plan_question.default = [THEIRS];
  });

  await ui.button('Save').click();
  await shows(ui.notices, /default has changed.*Not saved.*Merge the new default or decline/);
  assert.equal((await api('GET', 'plan_system')).revision, null);
  await ui.page.reload();
  await ui.button('Merge the new default').click();
  await shows(ui.editor, plan('You plan well.', 'Be brief.\nCite sources.'));
  await ui.button('Save').click();
  await shows(ui.badge, 'custom');

  await returnTo(idle);
  await idle.page.getByText('See what changed').click();
  await shows(idle.notices.locator('ins'), THEIRS);
  await idle.button('Merge the new default').click();
  await shows(idle.verdict, '3 errors');
});

test('an open tab learns of a renamed field, which breaks a prompt until it is fixed', async (t) => {
  const { release, open, api } = await setUpReleases(t);
  await api('PUT', 'plan_question', { prompt: MINE });
  const ui = await open('plan_question');
  await ui.tab('Fields').click();
  await release(({ plan_question }) => {
    plan_question.default = ['How to <<.Aim>>?'];
    plan_question.types[0].fields[0].name = 'aim';
  });

  await returnTo(ui);
  await ui.field('aim').waitFor();
  await shows(ui.badge, 'broken');
  await shows(ui.notices, /not in use/);
  await shows(ui.marks, /^\.?Goal$/);
  await ui.editor.fill('Mine: <<.Aim>>');
  await ui.button('Decline it and save').click();
  await shows(ui.badge, 'custom');
});

test('what is left of a locked or removed prompt can be read and removed', async (t) => {
  const { release, open, api } = await setUpReleases(t);
  const types = ['plan_question', 'plan_system'];
  for (const type of types) await api('PUT', type, { prompt: MINE });
  const ui = await open('plan_question');
  for (const type of types) {
    await ui.tab(type).click();
    await ui.heading(type).waitFor();
    await ui.editor.fill(`Unsaved ${type}`);
  }
  await release((prompts) => {
    prompts.plan_question.options.overrides = 'none';
    delete prompts.plan_system;
  });
  const readAndDiscard = async (text) => {
    await ui.page.getByText('Show it').click();
    await shows(ui.page.locator('.comparison'), text);
    await ui.button('Discard it').click();
    await ui.confirm('Discard');
  };

  await returnTo(ui);
  await shows(ui.badge, 'removed');
  await shows(ui.page.locator('.notice > pre'), MINE);
  await readAndDiscard('Unsaved plan_system');
  await ui.button('Remove my version').click();
  await ui.confirm('Remove');
  await shows(ui.page.locator('.stage'), /no prompt named/);

  await ui.page.getByRole('link', { name: 'plan_question' }).click();
  await shows(ui.notices, /^Locked.*not in use/);
  await shows(ui.editor, MINE);
  await readAndDiscard('Unsaved plan_question');
  await ui.button('Reset').click();
  await ui.confirm('Reset');
  await shows(ui.editor, 'How to <<.Goal>>?');
  assert.equal(await ui.page.evaluate(() => localStorage.length), 0);
});
