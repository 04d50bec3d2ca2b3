// Debian's Apache as a reverse proxy on loopback, for one test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const MODULES = ['mpm_event', 'authz_core', 'deflate', 'filter', 'proxy', 'proxy_http', 'ssl'];

export async function temporaryFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), 'prompt-studio-'));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

/** Starts it with further `settings`, and gives its port. */
export async function apache(t, settings) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const folder = await temporaryFolder(t);
  const lines = [
    ...MODULES.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
    `ServerName localhost`,
    `Listen 127.0.0.1:${port}`,
    `PidFile pid`,
    `DefaultRuntimeDir .`,
    `ErrorLog "|/bin/cat"`,
    settings,
  ];
  await writeFile(join(folder, 'settings'), lines.join('\n'));
  const args = ['-d', folder, '-f', 'settings', '-D', 'FOREGROUND'];
  // In a group of its own, because it signals the whole group when it stops.
  const child = spawn('/usr/sbin/apache2', args, {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => child.kill() && once(child, 'exit'));
  for await (const line of createInterface(child.stdout)) {
    if (!line.includes('resuming normal operations')) continue;
    child.stdout.resume();
    return port;
  }
  assert.fail('Apache did not start');
}
