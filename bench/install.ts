// From `git clone` to a first reminder, and the size of Belfry as a project's dependency.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Belfry } from '../src/client/belfry';
import { freePorts, until } from '../test/support/waiting';

const TOKEN = 'benchmark-token-0123456789abcdef';

export interface Install {
  first_reminder_ms: number;
  installed_bytes: number;
  largest: [name: string, bytes: number][];
}

const run = async (cwd: string, program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { cwd })).stdout.trim();

async function firstReminder(repository: string, folder: string, temporal: string): Promise<number> {
  const [home, clone] = [join(folder, 'home'), join(folder, 'clone')];
  const [port, temporalPort, ui_port] = await freePorts(3);
  const settings = { desktop: { notifications: false }, http: { port }, temporal: { port: temporalPort, ui_port } };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'config.yaml'), JSON.stringify(settings));
  const api = new Belfry({ url: `http://127.0.0.1:${port}`, token: TOKEN });
  const own = { BELFRY_HOME: home, BELFRY_TEMPORAL_BIN: temporal, BELFRY_API_TOKEN: TOKEN };
  const env = { ...process.env, ...own, npm_config_cache: join(folder, 'npm-cache') };

  const startedAt = performance.now();
  await run(folder, 'git', 'clone', '--quiet', repository, clone);
  const belfry = spawn('npm', ['start'], { cwd: clone, env, stdio: 'ignore', detached: true });
  try {
    await until(() => api.followUps.create({ when: 'now', reminder: 'It works' }).catch(() => false), 900_000);
    await until(async () => (await api.chats.messages('local:main')).items.length > 0);
    return Math.round(performance.now() - startedAt);
  } finally {
    process.kill(-Number(belfry.pid), 'SIGTERM');
    await once(belfry, 'exit');
  }
}

export async function measureInstall(repository: string, folder: string, temporal: string): Promise<Install> {
  const first_reminder_ms = await firstReminder(repository, folder, temporal);
  const project = join(folder, 'project');
  mkdirSync(project);
  await run(join(folder, 'clone'), 'npm', 'pack', '--silent', '--pack-destination', project);
  await run(
    project,
    'npm',
    'install',
    '--prefix',
    project,
    '--ignore-scripts',
    '--no-audit',
    `./${readdirSync(project)[0]}`,
  );
  const modules = join(project, 'node_modules');
  const names = readdirSync(modules).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(modules, name)).map((inner) => `${name}/${inner}`) : name,
  );
  const sizes = (await run(modules, 'du', '-sb', ...names)).split('\n').map((line): [string, number] => {
    const [bytes, name] = line.split('\t');
    return [name, Number(bytes)];
  });
  const installed_bytes = sizes.reduce((total, [, bytes]) => total + bytes, 0);
  return { first_reminder_ms, installed_bytes, largest: sizes.sort((a, b) => b[1] - a[1]).slice(0, 3) };
}
