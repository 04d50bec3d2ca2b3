// Starts the real server and a browser, and gives tests the page's parts by role and name.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { chromium } from 'playwright-core';

const FIXTURE = new URL('../../tests/suite/fixtures/manifest-format-1.json', import.meta.url);

/** The fixture's prompts, and two of a group that are short enough to compare whole. */
export async function manifest() {
  const made = JSON.parse(await readFile(FIXTURE, 'utf8'));
  const fields = [{ name: 'goal', type: 'text', description: 'What to do.', example: 'ship' }];
  const prompt = (lines) => ({
    ...structuredClone(made.prompts.everything),
    default: lines,
    description: '',
    group: 'Planner',
    partials: {},
    types: [{ name: 'Plan', description: '', fields: structuredClone(fields) }],
  });
  made.prompts.plan_system = prompt(['You plan.', '', 'Goal: <<.Goal>>', '', 'Be brief.']);
  made.prompts.plan_question = prompt(['How to <<.Goal>>?']);
  return made;
}

let browser;

before(async () => {
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = paths.find(existsSync);
  assert.ok(executablePath, 'no chromium on PATH; .ci/browser installs it');
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});
after(() => browser?.close());

class Server {
  #folder;
  #child;
  origin;
  link;

  constructor(folder) {
    this.#folder = folder;
    this.dataDir = join(folder, 'data');
  }

  /** Serves the demo catalog unless given a manifest. A restart keeps the port and the data. */
  async start({ manifest, users, tools, flags = [] } = {}) {
    await this.stop();
    const cli = process.env.TYPED_PROMPT_CLI;
    assert.ok(cli, 'set TYPED_PROMPT_CLI to the path of the typed-prompt program');
    const port = this.origin ? new URL(this.origin).port : '0';
    const args = ['serve', '--port', port, '--data-dir', this.dataDir, ...flags];
    if (!manifest) args.push('--demo');
    for (const [name, content] of Object.entries({ manifest, users, tools })) {
      if (!content) continue;
      const file = join(this.#folder, `${name}.json`);
      await writeFile(file, JSON.stringify(content), { mode: 0o600 });
      args.push(`--${name}`, file);
    }
    this.#child = spawn(cli, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    this.#child.stderr.on('data', (chunk) => (log += chunk));
    await once(this.#child, 'spawn');
    const closed = once(this.#child, 'close');
    for await (const line of createInterface(this.#child.stdout)) {
      this.link = /http:\/\/\S+/.exec(line)?.[0];
      if (!this.link) continue;
      this.origin = new URL(this.link).origin;
      this.#child.stdout.resume();
      return;
    }
    await closed;
    assert.fail(`the server ended without printing its address:\n${log}`);
  }

  async stop(signal) {
    if (this.#child?.kill(signal)) await once(this.#child, 'exit');
    this.#child = undefined;
  }
}

export const ADMIN = {
  id: 'first',
  token: 'first-token-for-tests-only',
  privileges: ['settings.prompts.admin'],
};

/** Starts a server for one test. Any uncaught error or refused inline code fails that test. */
export async function setUp(t, options) {
  const folder = await mkdtemp(join(tmpdir(), 'prompt-studio-'));
  const server = new Server(folder);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().stack));
  context.on(
    'console',
    (line) => /Content.Security.Policy/.test(line.text()) && faults.push(line.text()),
  );
  t.after(async () => {
    await context.close();
    await server.stop();
    await rm(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });
  await server.start(options);
  const token = options?.users?.[0].token ?? new URL(server.link).hash.replace('#token=', '');

  /** Calls the API as another client of the same user would. */
  const api = async (method, path, body) => {
    const response = await fetch(`${server.origin}/api/v1/prompts/${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    assert.ok(response.ok, `${method} ${path}: ${response.status}`);
    return response.json();
  };

  /** Signs in by link in a new tab, and follows a prompt's own link. */
  const open = async (type, as = token) => {
    const ui = parts(await context.newPage());
    await ui.page.goto(`${server.origin}/#token=${as}`);
    await ui.editor.waitFor();
    await ui.page.goto(`${server.origin}/#/prompts/${type}`);
    await ui.heading(type).waitFor();
    return ui;
  };
  return { server, context, api, open };
}

export function parts(page) {
  const named =
    (role, within = page) =>
    (name) =>
      within.getByRole(role, { name, exact: true });
  return {
    page,
    button: named('button'),
    tab: named('tab'),
    heading: named('heading'),
    field: named('treeitem'),
    editor: named('textbox')('Template'),
    data: named('textbox')('Data as JSON'),
    confirm: (name) => named('button', page.getByRole('dialog'))(name).click(),
    badge: page.locator('.title .badge'),
    state: page.locator('.state'),
    verdict: page.locator('.verdict'),
    problems: page.locator('.problem'),
    marks: page.locator('.marked'),
    messages: page.locator('.messages pre'),
    notices: page.locator('.notices .notice'),
  };
}

/** Waits for a locator's joined text to equal or match what is expected. */
export async function shows(locator, expected) {
  const fits = (text) => (expected instanceof RegExp ? expected.test(text) : text === expected);
  const read = () =>
    locator.evaluateAll((all) =>
      all.map((one) => (one.matches('textarea') ? one.value : one.textContent)).join(''),
    );
  let text = await read();
  for (let tries = 0; tries < 400 && !fits(text); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    text = await read();
  }
  assert.ok(fits(text), `${locator} shows ${JSON.stringify(text)}, not ${expected}`);
}

/** Holds back the answer to the next matching request until `release` is called. */
export async function holdAnswer(page, url) {
  let arrive, release;
  const arrived = new Promise((resolve) => (arrive = resolve));
  const released = new Promise((resolve) => (release = resolve));
  const hold = async (route) => {
    const response = await route.fetch();
    arrive();
    await released;
    await route.fulfill({ response });
  };
  await page.route(url, hold, { times: 1 });
  return { arrived, release };
}

/** Lets changes reach the server at this address, but drops every answer until `mend` is called. */
export async function dropAnswers(page, url) {
  const drop = async (route) => {
    if (route.request().method() !== 'GET') await route.fetch();
    await route.abort();
  };
  await page.route(url, drop);
  return { mend: () => page.unroute(url, drop) };
}

/** Does what coming back to a tab does. Under Playwright, every tab always has the focus. */
export const returnTo = ({ page }) => page.evaluate(() => dispatchEvent(new Event('focus')));
