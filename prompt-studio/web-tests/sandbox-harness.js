// Adds a mock model to the harness, and gives tests the sandbox's parts.
import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ADMIN, manifest, parts, setUp } from './harness.js';
import { mockModel } from './mock-model.js';

export const SET = {
  system_prompt: 'Be kind.',
  user_prompt: 'Q: {{USER_MESSAGE}}',
  test_script: 'Why?',
  model: 'small',
};
export const TYPED_SET = {
  system_prompt: 'How to <<.Goal>>?',
  user_prompt: '',
  model: 'small',
  catalog_prompt: 'plan_question',
};

/** Starts a server with a mock model, unless `connected` is false, and stores the given sets. */
export async function setUpSandbox(t, { sets = {}, connected = true, flags = [], ...rest } = {}) {
  const model = await mockModel(t);
  const options = { manifest: await manifest(), users: [ADMIN], ...rest };
  options.flags = connected ? ['--llm-url', model.url, ...flags] : flags;
  const base = await setUp(t, options);
  const { server, context } = base;

  /** Calls the API as another client of the same user would, and gives the answer's text. */
  const call = async (method, path, body) => {
    const response = await fetch(`${server.origin}/api/v1/${path}`, {
      method,
      headers: { Authorization: `Bearer ${ADMIN.token}`, 'Content-Type': 'application/json' },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${text}`);
    return text;
  };
  const put = (name, set) => call('PUT', `promptsets/${name}`, { name, ...set });
  const stored = async (name) => JSON.parse(await call('GET', `promptsets/${name}`));
  const fileOf = async (name) => {
    const all = await readdir(server.dataDir, { recursive: true });
    return join(
      server.dataDir,
      all.find((path) => basename(path) === `${name}.json`),
    );
  };

  /** Signs in by link in a new tab, and follows a set's own link. */
  const openSet = async (name = '', root = server.origin) => {
    const ui = sandboxParts(await context.newPage());
    await ui.page.goto(`${root}/#token=${ADMIN.token}`);

    await ui.page.goto(`${root}/#/sandbox/${name}`);
    await ui.heading(name || /^Try prompts/).waitFor();
    return ui;
  };
  for (const [name, set] of Object.entries(sets)) await put(name, set);
  return { ...base, options, model, call, put, stored, fileOf, openSet };
}

export function sandboxParts(page) {
  const ui = parts(page);
  const box = (name) => page.getByRole('textbox', { name, exact: true });
  const message = box('Message to the creator');
  return {
    ...ui,
    box,
    message,
    system: box('System prompt'),
    wrapper: box('User wrapper'),
    script: box('Test script'),
    reply: page.locator('.reply > .content > .text-view'),
    figures: page.locator('.figures'),
    failure: page.locator('.reply .notice.error'),
    link: (name) => page.locator(`.sets a[href="#/sandbox/${name}"]`),
    listed: (section) => page.locator(`.sets [aria-label="${section}"] > * > .name`),
    async name(name, action) {
      await box('Name').fill(name);
      await ui.confirm(action);
    },
    async ask(text) {
      await ui.tab('Creator').click();
      await ui.button('Send').waitFor();
      await message.fill(text);
      await message.press('Enter');
    },
  };
}
