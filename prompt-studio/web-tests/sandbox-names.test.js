// A set that takes the name of a deleted one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shows } from './harness.js';
import { SET, setUpSandbox } from './sandbox-harness.js';

test("a new set neither shows nor continues a deleted one's chat", async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { brief: SET } });
  const ui = await openSet('brief');
  await ui.ask('About the old set');
  await shows(ui.figures, /^Done/);
  await ui.button('Delete').click();
  await ui.confirm('Delete');
  await shows(ui.listed('Deleted'), 'brief');
  await ui.button('New set').click();
  await ui.name('brief', 'Create');
  await shows(ui.system, '');

  await ui.ask('About the new set');
  await shows(ui.figures, /^Done/);
  await shows(ui.page.locator('.asked'), 'About the new set');
  assert.doesNotMatch(JSON.stringify(model.requests[1]), /old set/);
  await ui.page.getByText('Earlier chats').click();
  await shows(ui.page.locator('.chat .session > span'), 'About the new set');
});
