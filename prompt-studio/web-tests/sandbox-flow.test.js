// From a catalog prompt to an override, by way of the model.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { dropAnswers, shows } from './harness.js';
import { edit } from './mock-model.js';
import { sandboxParts, SET, setUpSandbox, TYPED_SET } from './sandbox-harness.js';

test('open from the catalog, edit, test, accept a proposed edit, promote', async (t) => {
  const { open, api, model, stored } = await setUpSandbox(t);
  const ui = sandboxParts((await open('plan_question')).page);
  await ui.button('Open in sandbox').click();
  await shows(ui.system, 'How to <<.Goal>>?');

  await ui.system.fill('Plan to <<.Gaol>>.');
  await shows(ui.problems, /Gaol.*did you mean/s);
  await ui.button('Test').click();
  await shows(ui.failure, /does not pass the check.*Gaol/s);
  assert.deepEqual(model.requests, []);

  await ui.system.fill('Plan to <<.Goal>>.');
  await ui.box('Test data').fill('{"goal": "rest"}');
  await ui.page.getByRole('combobox', { name: 'Model' }).selectOption('large');
  const asked = model.next();
  await ui.button('Test').click();
  const completion = (await asked).say('1. **Sit** down\n');
  assert.equal(completion.request.model, 'large');
  assert.deepEqual(completion.request.messages, [{ role: 'user', content: 'Plan to rest.' }]);
  await shows(ui.reply.locator('ol strong'), 'Sit');
  completion.say('2. Breathe').finish();
  await shows(ui.figures, /^Done in \d.*first token.*1,200 tokens in, 34 out$/);
  await shows(ui.reply.locator('li'), 'Sit downBreathe');

  const proposed = 'Plan to <<.Goal>>, in three steps.';
  model.script(edit(proposed));
  await ui.ask('Ask for three steps');
  await shows(ui.system, proposed);
  await shows(ui.page.locator('.proposal ins'), proposed);
  await shows(ui.state, 'Unsaved changes');
  assert.equal((await stored('plan_question')).system_prompt, 'How to <<.Goal>>?');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved');
  assert.equal((await stored('plan_question')).test_data, '{"goal": "rest"}');

  await ui.button('Promote').click();
  await shows(ui.notices, /^Promoted/);
  assert.equal((await api('GET', 'plan_question')).prompt, proposed);
  await ui.page.getByRole('link', { name: 'See it in the catalog' }).click();
  await shows(ui.editor, proposed);
  await shows(ui.badge, 'custom');

  // A set holds this text already, so no second one is made.
  await ui.button('Open in sandbox').click();
  await shows(ui.system, proposed);
  await shows(ui.listed('Sets'), 'plan_question');
});

test('a template runs beside the default on the same data, and bad data is named', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { plan: TYPED_SET } });
  const ui = await openSet('plan');
  model.respond = (completion) =>
    completion.say(`Got: ${completion.request.messages[0].content}`).finish();
  await ui.system.fill('Mine: <<.Goal>>');
  await ui.button('Compare with the default').click();
  const reply = (name) => ui.page.getByRole('article', { name }).locator('.markdown');
  await shows(reply('This set'), 'Got: Mine: ship');
  await shows(reply('The default'), 'Got: How to ship?');
  const [left, right] = [
    await reply('This set').boundingBox(),
    await reply('The default').boundingBox(),
  ];
  assert.ok(left.x + left.width <= right.x);

  await ui.box('Test data').fill('{"gaol": "x"}');
  await ui.button('Test').click();
  await shows(ui.failure, /gaol.*no such field/);
  await ui.button('Fill in the sample').click();
  await ui.confirm('Replace');
  await ui.tab('Preview').click();
  await shows(ui.messages, 'Mine: ship');
});

test('promotion replaces no version that the user has not seen, and no locked prompt', async (t) => {
  const { open, openSet, api } = await setUpSandbox(t, { sets: { plan: TYPED_SET } });
  const ui = await openSet('plan');
  await ui.system.fill('Mine: <<.Goal>>');
  await api('PUT', 'plan_question', { prompt: 'Theirs: <<.Goal>>' });
  await ui.button('Promote').click();
  await ui.page.getByText('Compare the two').click();
  await shows(ui.notices.locator('del'), 'Theirs: <<.Goal>>');
  assert.equal((await api('GET', 'plan_question')).prompt, 'Theirs: <<.Goal>>');
  await ui.button('Promote anyway').click();
  await shows(ui.notices, /^Promoted.*revision 2/);

  const locked = sandboxParts((await open('quote')).page);
  await locked.button('Open in sandbox').click();
  await shows(locked.notices, /^Locked.*not promote/);
  assert.equal(await locked.system.isEditable(), true);
  assert.equal(await locked.button('Promote').count(), 0);
});

test('promotion supersedes the draft that it came from, and no later save', async (t) => {
  const { open, api, server, options } = await setUpSandbox(t);
  const ui = sandboxParts((await open('plan_question')).page);
  await ui.editor.fill('Draft: <<.Goal>>');
  await ui.button('Open in sandbox').click();
  await ui.system.fill('Better: <<.Goal>>');
  const network = await dropAnswers(ui.page, '**/prompts/plan_question');
  await ui.button('Promote').click();
  await shows(ui.notices, /^Not promoted, as far/);
  await network.mend();
  await ui.button('Promote').click();
  await shows(ui.notices, /^Promoted.*revision 1/);
  await ui.page.getByRole('link', { name: 'See it in the catalog' }).click();
  await shows(ui.editor, 'Better: <<.Goal>>');
  await shows(ui.notices, '');

  await ui.editor.fill('Newer: <<.Goal>>');
  await ui.button('Save').click();
  await shows(ui.state, 'Saved as revision 2');
  await ui.page.goBack();
  await ui.button('Promote').click();
  await shows(ui.notices, /^Not promoted.*would replace/);

  await api('DELETE', 'plan_question');
  options.manifest.prompts.plan_question.default = ['Why <<.Goal>>?'];
  await server.start(options);
  await ui.page.reload();
  await ui.button('Promote').click();
  await shows(ui.notices, /^Not promoted.*default.*has changed/);
  await ui.button('Promote anyway').click();
  await shows(ui.notices, /^Promoted/);
});

test('text that fails the check is carried into the sandbox, unsaved', async (t) => {
  const { open, stored } = await setUpSandbox(t);
  const ui = sandboxParts((await open('plan_question')).page);
  await ui.editor.fill('Half <<.Go');
  await ui.button('Open in sandbox').click();
  await shows(ui.system, 'Half <<.Go');
  await ui.button('Save').click();
  await shows(ui.notices, /^Not saved/);
  assert.equal((await stored('plan_question')).system_prompt, 'How to <<.Goal>>?');
});

test('an edit that fails the check is retried in view, and never applied', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { plan: TYPED_SET } });
  const ui = await openSet('plan');
  model.script(edit('<<.First>>'), edit('<<.Second>>'), edit('<<.Third>>'));
  await ui.ask('Break it');
  await shows(ui.failure, /rejected.*Third/s);
  await shows(ui.page.locator('.reply .notice.warning'), /retry 1.*First.*retry 2.*Second/s);
  await shows(ui.system, TYPED_SET.system_prompt);
  await shows(ui.state, 'Saved');

  model.script(edit('<<.Gaol>>'), edit('Do <<.Goal>>'));
  await ui.ask('Once more');
  await shows(ui.system, 'Do <<.Goal>>');
});

test('an edit spares what was typed meanwhile, and can be undone after a reload', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { kind: SET } });
  const ui = await openSet('kind');
  let asked = model.next();
  await ui.ask('Be stern');
  await asked;
  await ui.wrapper.fill('Typed: {{USER_MESSAGE}}');
  (await asked).say(edit('Be stern.', SET.user_prompt)).finish();
  await shows(ui.system, 'Be stern.');
  await shows(ui.wrapper, 'Typed: {{USER_MESSAGE}}');
  await ui.button('Undo').click();
  await shows(ui.system, SET.system_prompt);
  await shows(ui.wrapper, 'Typed: {{USER_MESSAGE}}');

  asked = model.next();
  await ui.ask('Be terse');
  await asked;
  await ui.system.fill('Typed meanwhile.');
  (await asked).say(edit('Be terse.', 'Typed: {{USER_MESSAGE}}')).finish();
  await shows(ui.page.locator('.proposal').last(), /Not applied/);
  await shows(ui.system, 'Typed meanwhile.');
  await ui.button('Replace my text').click();
  await shows(ui.system, 'Be terse.');

  await ui.page.reload();
  await ui.tab('Creator').click();
  await ui.button('Undo').click();
  await shows(ui.system, 'Typed meanwhile.');
});

test('typed text can be brought back after any edits, and notices follow the editors', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { kind: SET } });
  const ui = await openSet('kind');
  const notices = ui.page.locator('.proposal strong');
  const rewrite = async (text) => {
    model.script(edit(text, SET.user_prompt));
    await ui.ask('Rewrite it');
    await shows(ui.system, text);
    await ui.button('Send').waitFor();
  };
  await ui.system.fill('By hand.');
  await rewrite('First.');
  await ui.button('New chat').click();
  await shows(notices, 'Applied to the editors.');
  // The editors now match the saved set, so only the edits hold the typed text.
  await rewrite(SET.system_prompt);
  await ui.page.reload();
  await ui.tab('Creator').click();
  await ui.button('Undo').last().dblclick();
  await shows(ui.system, 'First.');
  await ui.button('Undo').click();
  await shows(ui.system, 'By hand.');

  await rewrite('Second.');
  await ui.button('Discard').click();
  await ui.confirm('Discard');
  await shows(notices.last(), 'No longer in the editors.');
  await ui.button('Apply again').last().click();
  await ui.button('Save').click();
  await shows(notices.last(), 'Applied and saved.');
});

test('reopened runs and chats tell all that they told at first', async (t) => {
  const tools = [{ name: 'search', description: 'Finds.', options: { limit: 5 } }];
  const { openSet, model } = await setUpSandbox(t, { tools, sets: { plan: TYPED_SET } });
  const ui = await openSet('plan');
  model.respond = (completion) => completion.say('So').call('search', '{"a":1}').finish('length');
  await ui.button('Compare with the default').click();
  await shows(ui.figures, /^Cut off.*Cut off/);

  const turns = [
    (completion) => completion.refuse(500, 'out of memory'),
    (completion) => completion.say(edit('<<.Gaol>>')).finish(),
    (completion) => completion.say(edit('Do <<.Goal>>').replace('---END---', '')).finish(),
    (completion) => completion.say('Well').finish('content_filter'),
  ];
  await ui.tab('Creator').click();
  for (const [at, respond] of turns.entries()) {
    model.respond = respond;
    await ui.message.fill('Change it');
    await ui.button('Send').dblclick();
    await shows(ui.figures.nth(at), /^(Failed|Done|Cut off)/);
  }
  const told = ui.page.locator('.reply .notice > p');
  const warnings = /out of memory.*retry 1.*retry 2.*rejected.*Nothing was applied.*content filter/;
  await shows(told, warnings);
  await shows(ui.system, TYPED_SET.system_prompt);

  await ui.page.reload();
  await ui.page.getByText('Recent test runs').click();
  await ui.page.locator('.session', { hasText: 'The default' }).click();
  await shows(
    ui.page.locator('.reply'),
    /^Earlier run: The default.*Cut off after.*and 1 tool.*"limit":5.*limit of tokens/,
  );
  await ui.tab('Creator').click();
  await ui.page.getByText('Earlier chats').click();
  await ui.page.locator('.session').click();
  await shows(told, warnings);
  await shows(ui.figures, /^Failed.*Done.*Done.*Cut off/);
});

test('an edit lands in its own set while another is on show', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { one: SET, other: SET } });
  const ui = await openSet('one');
  const asked = model.next();
  await ui.ask('Be stern');
  await ui.link('other').click();
  await ui.heading('other').waitFor();
  (await asked).say(edit('Be stern.', SET.user_prompt)).finish();
  await ui.link('one').getByRole('img', { name: 'unsaved' }).waitFor();
  await shows(ui.system, SET.system_prompt);
  await ui.link('one').click();
  await shows(ui.system, 'Be stern.');
});

test('test runs are kept apart from chats, and a chat can be taken up again', async (t) => {
  const { openSet, model } = await setUpSandbox(t, { sets: { kind: SET } });
  const ui = await openSet('kind');
  const sessions = ui.page.locator('.session');
  model.script('Because.', 'It reads well.', 'Still.');
  await ui.script.press('Control+Enter');
  await shows(ui.figures, /^Done/);
  await ui.ask('Is it good?');
  await shows(ui.figures, /^Done/);
  await shows(ui.state, 'Saved');

  await ui.page.reload();
  await ui.page.getByText('Recent test runs').click();
  await sessions.click();
  await shows(ui.reply, 'Because.');
  await shows(ui.figures, /^Done in.*1,200 tokens in/);
  await ui.tab('Creator').click();
  await ui.page.getByText('Earlier chats').click();
  await sessions.click();
  await shows(ui.reply, 'It reads well.');
  await ui.ask('Sure?');
  await shows(ui.reply, 'It reads well.Still.');
  const said = model.requests
    .at(-1)
    .messages.slice(1)
    .map(({ content }) => content);
  assert.deepEqual(said, ['Is it good?', 'It reads well.', 'Sure?']);

  await ui.page.getByText('Earlier chats').click();
  await ui.button(/^Delete the chat/).click();
  await ui.confirm('Delete');
  await shows(ui.page.locator('.sessions li'), 'No chats yet.');
  await shows(ui.reply, '');
});

test('a long chat is reopened from its end, with the failure that ended it', async (t) => {
  const { openSet, model, call } = await setUpSandbox(t, { sets: { kind: SET } });
  let session;
  for (let turn = 1; turn <= 7; turn++) {
    if (turn === 7) model.respond = (completion) => completion.refuse(500, 'out of memory');
    const events = await call('POST', 'sandbox/chat', {
      set: { name: 'kind', ...SET },
      message: `${turn}`,
      session,
    });
    ({ session } = JSON.parse(events.split('\n')[0]));
  }
  const ui = await openSet('kind');
  await ui.tab('Creator').click();
  await ui.page.getByText('Earlier chats').click();
  await ui.page.locator('.session').click();
  await shows(ui.failure, /out of memory/);
  await shows(ui.page.locator('.asked'), '34567');
  await ui.button('Show earlier messages').click();
  await shows(ui.page.locator('.asked'), '1234567');
});
