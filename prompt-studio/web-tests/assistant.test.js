import assert from 'node:assert/strict';
import { test } from 'node:test';
import { manifest, setUp, shows } from './harness.js';

async function start(t, type, text) {
  const { open } = await setUp(t, { manifest: await manifest() });
  const ui = await open(type);
  await ui.editor.fill(text);
  return { ...ui, keys: ui.page.keyboard, popup: ui.page.locator('.assistant:visible') };
}

test('names are completed, described and fixed by keyboard', async (t) => {
  const { editor, keys, popup, marks, verdict } = await start(t, 'plan_system', '😀\n😀 ');
  await keys.type('<<.go');
  await shows(popup, 'GoaltextWhat to do.');
  await keys.press('Enter');
  await keys.type('>>');
  await shows(editor, '😀\n😀 <<.Goal>>');
  await shows(popup, '');

  await editor.fill('😀 <<.Gaol>>');
  await shows(marks, 'Gaol');
  await keys.press('Control+.');
  await shows(popup, 'Change to Goal');
  await keys.press('Enter');
  await shows(editor, '😀 <<.Goal>>');
  await shows(verdict, 'No problems');
  await keys.press('Control+i');
  await shows(popup, 'Goal: textWhat to do.');
  await keys.press('Escape');
  await shows(popup, '');
  await keys.press('Control+z');
  await shows(editor, '😀 <<.Gaol>>');
});

test('the completions stay when a new problem scrolls the editor', async (t) => {
  const { editor, keys, popup, marks } = await start(t, 'plan_system', '\n'.repeat(80));
  await keys.type('<<.Goal>><<.go>>');
  await keys.press('ArrowLeft');
  await keys.press('ArrowLeft');
  await keys.type('a');
  await shows(marks, 'goa');
  await shows(popup, /^Goal/);
  await editor.evaluate((input) => input.closest('.editor').scrollBy(0, -5));
  await editor.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await keys.press('Enter');
  await shows(editor, /<<.Goal>><<.Goal>>$/);
});

test('the pointer shows a type, and a click on a problem offers its fix', async (t) => {
  const { page, editor, popup, problems } = await start(t, 'plan_system', 'x\n<<.Goal>><<.Gaol>>');
  await problems.first().click();
  await popup.getByRole('option').click();
  await shows(editor, 'x\n<<.Goal>><<.Goal>>');
  const { x, y } = await page.locator('.tag.field').first().boundingBox();
  await page.mouse.move(x + 20, y + 8);
  await shows(popup, 'Goal: textWhat to do.');
});

test('the coloured copy follows every edit, and only tags are coloured', async (t) => {
  const { page, editor, keys } = await start(t, 'plan_system', 'cout << index << endl; cin >> x\n');
  const lines = () => page.locator('.line').allTextContents();
  await keys.insertText('😀<<.Goal>>\n\nend');
  await shows(page.locator('.lines .tag'), '<<.Goal>>');
  for (const key of 'ArrowUp Backspace Enter Enter a Control+Home Delete End Delete Shift+End Enter Control+z Control+a Backspace Enter'.split(' ')) {
    await keys.press(key);
    assert.deepEqual(await lines(), (await editor.inputValue()).split('\n'), key);
  }
});
