// Publishing for everyone and for a team, with other users watching.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADMIN, dropAnswers, manifest, parts, returnTo, setUp, shows } from './harness.js';

const DEFAULT = 'You plan.\n\nGoal: <<.Goal>>\n\nBe brief.';
const FIRST = DEFAULT.replace('brief', 'kind');
const SECOND = DEFAULT.replace('Be brief.', 'Be exact about <<upper .Goal>>.');

const user = (id, privileges, team) => ({
  id,
  team,
  token: `${id}-token-for-tests-only`,
  privileges: privileges.map((name) => `settings.prompts.${name}`),
});
const PUBLISHER = user('publisher', ['admin', 'publish', 'publish_team'], 'support');
// For `plan_system`, these ids fall at 0% to 9% and at 75% to 99% of a rollout.
const EARLY = user('user-36', ['admin']);
const LATE = user('user-3', ['admin'], 'support');

async function start(t, made) {
  const users = [PUBLISHER, EARLY, LATE, ADMIN, user('only', ['publish'])];
  const setup = await setUp(t, { manifest: made ?? (await manifest()), users });
  const ui = await setup.open('plan_system');
  return { ...setup, ui, users };
}

const live = ({ page }) => page.getByRole('region', { name: 'What is live' }).locator('li');
const editFor = ({ page }, label) => page.getByLabel('Editing for').selectOption({ label });

async function publish(ui, text, percent) {
  await shows(live(ui), /%/);
  await ui.editor.fill(text);
  await ui.button('Review and publish').click();
  await ui.page.getByLabel('Share of users').fill(String(percent));
  await ui.confirm(`Publish to ${percent}%`);
  await shows(ui.state, /published/);
}

async function sees(watcher, text) {
  await returnTo(watcher);
  await shows(watcher.editor, text);
}

const picture = async ({ page }, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });

test('a draft is reviewed, rolled out, finished and rolled back while others watch', async (t) => {
  const { ui, open } = await start(t);
  const [early, late] = [await open('plan_system', EARLY.token), await open('plan_system', LATE.token)];
  await editFor(ui, 'Everyone');
  await shows(live(ui), '100%The default');
  await publish(ui, FIRST, 100);
  await sees(early, FIRST);
  await shows(early.notices, /published for everyone/);
  await shows(early.badge, 'everyone');

  await ui.editor.fill(SECOND);
  await ui.button('Save draft').click();
  await shows(ui.state, 'Revision 2, a draft');
  await early.page.reload();
  await shows(early.editor, FIRST);

  await ui.button('Review and publish').click();
  const added = ui.page.getByRole('dialog').locator('ins');
  await shows(added, 'Be exact about <<upper .Goal>>.Be exact about SHIP.');
  await picture(ui, 'review');
  await ui.confirm('Publish to 10%');
  await shows(live(ui), /^10%Revision 2 since .*, by publisher.*90%Revision 1 since/);
  await shows(ui.badge, '10%');
  await sees(early, SECOND);
  await sees(late, FIRST);
  await picture(early, 'watcher');

  await ui.button('Raise to 50%').click();
  await shows(ui.badge, '50%');
  await ui.tab('History').click();
  await shows(ui.page.locator('.revision').first(), /Published to 10%.*Published to 50%/);
  await picture(ui, 'rollout');
  await ui.button('Finish').click();
  await shows(live(ui), /^100%Revision 2 since [^%]*$/);
  await sees(late, SECOND);

  await ui.button('Roll back to revision 1').click();
  await ui.confirm('Roll back');
  await shows(live(ui), /^100%Revision 3 since/);
  await sees(early, FIRST);
  await sees(late, FIRST);
});

test("a published change outdates a user's own text, which can merge it", async (t) => {
  const { ui, open } = await start(t);
  const late = await open('plan_system', LATE.token);
  await late.editor.fill(DEFAULT.replace('plan', 'plan well'));
  await late.button('Save').click();
  await shows(late.badge, 'custom');
  await editFor(ui, 'Team support');
  await publish(ui, FIRST, 100);

  await returnTo(late);
  await shows(late.badge, 'outdated');
  await shows(late.notices, /published for the team has changed.*still in use/);
  await picture(late, 'outdated');
  await late.button('Merge the new text').click();
  await shows(late.editor, FIRST.replace('plan', 'plan well'));
  await late.button('Save').click();
  await shows(late.badge, 'custom');
  await shows((await open('plan_system', EARLY.token)).editor, DEFAULT);
});

test('a stale tab cannot revive an undone rollout, and unsaved text outlasts it all', async (t) => {
  const { ui, open } = await start(t);
  await editFor(ui, 'Everyone');
  await publish(ui, FIRST, 10);
  const stale = await open('plan_system');
  await editFor(stale, 'Everyone');
  await stale.button('Finish').waitFor();

  await ui.editor.fill(SECOND);
  const dropping = await dropAnswers(ui.page, '**/publish');
  await ui.button('Undo').click();
  await shows(live(ui), '100%The default');
  await dropping.mend();
  await shows(ui.editor, SECOND);
  await editFor(ui, 'Me');
  await shows(ui.editor, DEFAULT);

  await stale.button('Finish').click();
  await shows(stale.notices, /Not changed\..*changed elsewhere/);
  await shows(live(stale), '100%The default');
});

test('each user is offered only what their privileges allow', async (t) => {
  const { open, context, server } = await start(t);
  const admin = await open('plan_system', ADMIN.token);
  assert.equal(await admin.page.getByLabel('Editing for').count(), 0);

  const only = parts(await context.newPage());
  await only.page.goto(`${server.origin}/#token=only-token-for-tests-only`);
  await shows(only.page.getByLabel('Editing for'), 'Everyone');
  await only.page.goto(`${server.origin}/#/everyone/plan_system`);
  await only.heading('plan_system').waitFor();
  await publish(only, FIRST, 100);
});

test('a variant says so when an override of the plain prompt hides it', async (t) => {
  const made = await manifest();
  made.prompts.plan_system.variants = { de: { default: ['Ziel: <<.Goal>>'] } };
  const { ui, open } = await start(t, made);
  await editFor(ui, 'Everyone');
  await shows(live(ui), /%/);
  await ui.editor.fill(FIRST);
  await ui.button('Review and publish').click();
  await shows(ui.page.getByRole('dialog'), /also replaces.*plan_system@de/);
  await ui.page.getByLabel('Share of users').fill('100');
  await ui.confirm('Publish to 100%');
  await shows(ui.badge, 'live');
  const variant = await open('plan_system@de', LATE.token);
  await shows(variant.notices, /variant is not in use.*published for everyone/);
});
