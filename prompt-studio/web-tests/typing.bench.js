// The time from a key to the end of the frame that shows it, in a short and in a long template.
import { test } from 'node:test';
import { manifest, setUp, shows } from './harness.js';

const KEYS = 60;

test('a key press', async (t) => {
  const { open } = await setUp(t, { manifest: await manifest() });
  const medians = [];
  for (const count of [30, 3000]) {
    const { page, editor, verdict } = await open('plan_system');
    await editor.evaluate((input, count) => {
      input.value = 'Work towards <<.Goal>>, one step at a time.\n'.repeat(count);
      input.dispatchEvent(new Event('input'));
      input.focus();
      input.setSelectionRange(4, 4);
      window.times = [];
      input.addEventListener('keydown', ({ timeStamp }) => {
        const note = () => window.times.push(performance.now() - timeStamp);
        requestAnimationFrame(() => setTimeout(note));
      });
    }, count);
    await shows(verdict, 'No problems');
    await page.locator('.tag.field').first().waitFor();
    await page.keyboard.type('x'.repeat(KEYS), { delay: 120 });
    const times = await page.evaluate(() => window.times.sort((a, b) => a - b));
    medians.push(times[KEYS / 2]);
    t.diagnostic(`${count} lines: ${times[KEYS / 2].toFixed(1)} ms, worst ${times.at(-1).toFixed(0)} ms`);
    await page.close();
  }
  t.diagnostic(`ratio ${(medians[1] / medians[0]).toFixed(2)}`);
});
