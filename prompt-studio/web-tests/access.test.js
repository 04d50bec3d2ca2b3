import assert from 'node:assert/strict';
import { test } from 'node:test';
import { manifest, setUp, shows } from './harness.js';

test('everything from search to reset works by keyboard alone', async (t) => {
  const { open, api } = await setUp(t, { manifest: await manifest() });
  const ui = await open('everything');
  const { keyboard } = ui.page;
  const focused = (locator) => locator.evaluate((element) => element === document.activeElement);
  const tabTo = async (locator, key = 'Tab') => {
    for (let presses = 0; presses < 30 && !(await focused(locator)); presses++)
      await keyboard.press(key);
    assert.ok(await focused(locator), `${key} does not reach ${locator}`);
  };

  await keyboard.press('Control+k');
  await keyboard.type('planner');
  await shows(ui.page.getByRole('link').locator('.name'), 'plan_systemplan_question');
  await keyboard.press('Enter');
  await ui.heading('plan_system').waitFor();
  await tabTo(ui.tab('plan_system'));
  await keyboard.press('ArrowRight');
  await ui.heading('plan_question').waitFor();
  assert.ok(await focused(ui.tab('plan_question')));
  assert.equal(
    await ui.tab('plan_question').evaluate((tab) => getComputedStyle(tab).outlineStyle),
    'solid',
  );

  await tabTo(ui.editor);
  await keyboard.press('Control+a');
  await keyboard.type('Do ');
  await tabTo(ui.tab('Preview'));
  await keyboard.press('ArrowRight');
  await tabTo(ui.field('goal'));
  await keyboard.press('Enter');
  await keyboard.press('Control+s');
  await shows(ui.state, 'Saved as revision 1');
  assert.equal((await api('GET', 'plan_question')).prompt, 'Do <<.Goal>>');

  await tabTo(ui.button('Reset'), 'Shift+Tab');
  await keyboard.press('Enter');
  await keyboard.press('Escape');
  assert.ok(await focused(ui.button('Reset')));
  await keyboard.press('Enter');
  await keyboard.press('Tab');
  await keyboard.press('Enter');
  await shows(ui.badge, 'default');
});

test('Enter in the search opens the prompt of that name', async (t) => {
  const { open } = await setUp(t);
  const ui = await open('planner');
  for (const name of ['identity', 'summary']) {
    await ui.page.getByRole('searchbox').fill(name);
    await ui.page.keyboard.press('Enter');
    await shows(ui.page.locator('h1'), name);
  }
});

test('the arrow keys walk and fold the tree of fields', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const ui = await open('everything');
  await ui.tab('Fields').click();
  await ui.field('work').focus();
  const visited = [];
  for (const key of ['ArrowRight', 'ArrowLeft', 'ArrowLeft', 'ArrowDown', 'Home']) {
    await ui.page.keyboard.press(key);
    visited.push(await ui.page.evaluate(() => document.activeElement.ariaLabel));
  }
  assert.deepEqual(visited, ['work.id', 'work', 'work', 'quote', 'goal']);
});

test('the theme follows the system until one is chosen', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const { page, editor } = await open('plan_system');
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
  await page.getByLabel('Theme').selectOption('Light');
  await page.reload();
  await editor.waitFor();
  assert.equal(await background(), light);
});

test('a narrow window fits the page, and wraps both layers of the editor alike', async (t) => {
  const { open } = await setUp(t);
  const ui = await open('planner');
  await ui.page.setViewportSize({ width: 380, height: 700 });
  await ui.button('Prompts').click();
  await ui.page.getByRole('link', { name: 'specialist_system' }).click();
  await ui.heading('specialist_system').waitFor();
  assert.equal(await ui.page.getByRole('navigation').count(), 0);
  assert.equal(await ui.page.evaluate(() => document.documentElement.scrollWidth), 380);
  const [typed, coloured] = await ui.editor.evaluate((input) => {
    input.style.height = '0';
    return [input.scrollHeight, input.previousElementSibling.offsetHeight];
  });
  assert.equal(typed, coloured);
});

test('the list of problems does not cover the line being typed', async (t) => {
  const { open } = await setUp(t);
  const ui = await open('bot_system');
  await ui.editor.press('Control+End');
  await ui.page.keyboard.type('\n\n<<if .Name');
  await shows(ui.verdict, '2 errors');
  await ui.page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
  );
  const line = await ui.page.locator('.line').last().boundingBox();
  const editor = await ui.page.locator('.editor').boundingBox();
  assert.ok(line.y >= editor.y && line.y + line.height <= editor.y + editor.height);
});
