// Stops and restarts the Belfry of a home, from another process.
import { existsSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { connect } from '../../client/locate';
import type { Config } from '../../config/config';
import { type Home, publishedAddress } from '../../config/home';
import { loadConfig } from '../../config/load-config';
import { loadVariables } from '../../config/variables';
import { BelfryError } from '../../domain/errors';
import type { ShownSettings } from '../../domain/settings/shown-settings';
import { MINUTE, SECOND } from '../../domain/time/duration';
import { tryLock } from '../../lib/lock';
import { run } from '../../lib/programs';
import { readOptionalFile, writeTextFile } from '../../lib/text-file';
import { assertPortFree } from '../../temporal/embedded/ports';
import { LOOPBACK } from '../../temporal/embedded/server-command';
import type { InstalledService } from '../service/install';
import { endRestart, type Request, requestFile, restartingFile } from './requests';

const STOP_MS = MINUTE;
/** `npm start` may have to install and build first. */
const START_MS = 5 * MINUTE;
/** A stop has another way, so it waits less. A restart waits out the load of a start, or a locked store. */
const HEARD_MS: Record<Request, number> = { stop: 2 * SECOND, restart: 20 * SECOND };

const failure = (message: string): BelfryError => new BelfryError('unavailable', message);
const lockFile = (home: Home): string => join(home.run, 'up.lock');
const recordedPid = (home: Home): number => Number(readOptionalFile(join(home.run, 'up.pid')));

/** Only the lock tells: the files with the process id and the address outlive a `kill -9`. */
function isRunning(home: Home): boolean {
  if (!existsSync(lockFile(home))) return false;
  const lock = tryLock(home, 'up', 20);
  lock?.release();
  return !lock;
}

async function within(limitMs: number, holds: () => boolean): Promise<boolean> {
  for (const end = performance.now() + limitMs; !holds(); await delay(100)) if (performance.now() > end) return false;
  return true;
}

async function ask(home: Home, request: Request): Promise<boolean> {
  const file = requestFile(home, request);
  writeTextFile(file, '');
  await within(HEARD_MS[request], () => !existsSync(file) || !isRunning(home));
  const isHeard = !existsSync(file);
  rmSync(file, { force: true });
  return isHeard;
}

/** Process ids are reused, and one that was written inside a container means another process here. */
async function holdsLock(home: Home, pid: number): Promise<boolean> {
  try {
    const lock = realpathSync(lockFile(home));
    if (process.platform !== 'linux') return (await run('lsof', ['-t', lock])).stdout.split('\n').includes(String(pid));
    const folder = `/proc/${pid}/fd`;
    return readdirSync(folder).some(
      (name) => existsSync(join(folder, name)) && readlinkSync(join(folder, name)) === lock,
    );
  } catch {
    return false;
  }
}

/** Workers and gateways take no lock on the home, so they may be running all the same. */
function clusterNote(home: Home): string[] {
  const note = 'A belfry worker or gateway does not count here. End one where it runs, with Ctrl-C or SIGTERM.';
  return loadVariables(home).TEMPORAL_ADDRESS ? [note] : [];
}

/** Gives the lines to show. Stopping what is not running is no failure. */
export async function stop(home: Home, service?: InstalledService): Promise<string[]> {
  // Between two processes of a restart, nobody holds the lock.
  if (existsSync(restartingFile(home))) await within(5 * SECOND, () => isRunning(home));
  const wasRunning = isRunning(home);
  const pid = recordedPid(home);
  // Also if it has no process just now: it may be about to start one.
  if (service?.isLoaded) await service.stop();
  // 0.1.0 takes no requests.
  if (isRunning(home) && !(await ask(home, 'stop')) && isRunning(home)) {
    if (!(await holdsLock(home, pid)))
      throw failure(
        `The Belfry on ${home.root} does not answer, and its process was not found. Stop it where it runs.`,
      );
    process.kill(pid, 'SIGTERM');
  }
  if (!(await within(STOP_MS, () => !isRunning(home) || recordedPid(home) !== pid)))
    throw failure(`Belfry (pid ${pid}) has not stopped within a minute. Killing it loses nothing: kill -9 ${pid}`);

  if (!wasRunning) return [`Belfry is not running on ${home.root}.`, ...clusterNote(home)];
  const stopped = 'Belfry has stopped. Whatever is promised will be kept when it is up again.';
  if (!service) return [stopped];
  if (service.isLoaded) return [stopped, 'Its service starts again at your next login, or with: belfry restart'];
  return [stopped, `Its service did not answer (${service.whyNot}). If that is what ran it, it will start it again.`];
}

/** Only the running Belfry knows which ports are new: it holds the others itself. One that does not say is restarted. */
async function assertNewPortsFree({ home, settings, variables }: Config, url: string): Promise<void> {
  const { http } = connect({ home: home.root, url });
  const asking = http.json<ShownSettings>('GET', '/settings', { signal: AbortSignal.timeout(5 * SECOND) });
  const changed = (await asking.catch(() => undefined))?.needs_restart ?? [];
  if (changed.includes('http.port')) await assertPortFree(settings.http.host, settings.http.port, 'http.port');
  if (variables.TEMPORAL_ADDRESS) return;
  for (const key of ['port', 'ui_port'] as const)
    if (changed.includes(`temporal.${key}`)) await assertPortFree(LOOPBACK, settings.temporal[key], `temporal.${key}`);
}

/** Returns once the new Belfry is up. */
export async function restart(home: Home, service?: InstalledService): Promise<string[]> {
  const wasRunning = isRunning(home);
  const pid = wasRunning ? recordedPid(home) : undefined;
  // A Belfry publishes its address last. One from before a `kill -9` must not count.
  const address = (): string | undefined => (isRunning(home) ? publishedAddress(home) : undefined);
  // A Belfry that works is not stopped for settings that would keep it from starting.
  const config = loadConfig(home);
  const oldUrl = address();
  if (oldUrl) await assertNewPortsFree(config, oldUrl);

  if (service && (!wasRunning || service.pid === pid)) {
    await service.restart();
    let started = false;
    await within(START_MS, () => {
      const isNew = isRunning(home) && recordedPid(home) > 0 && recordedPid(home) !== pid;
      started ||= isNew;
      return isNew ? Boolean(address()) : started;
    });
  } else if (wasRunning) {
    if (!(await ask(home, 'restart'))) {
      const cause = 'It is stuck, or is 0.1.0, which cannot restart itself.';
      throw failure(`Belfry (pid ${pid}) did not answer. ${cause} Run belfry stop, and start it as you did before.`);
    }
    await within(START_MS, () => !existsSync(restartingFile(home)));
    endRestart(home);
  } else
    throw failure([`Belfry is not running on ${home.root}. Start it with: belfry up`, ...clusterNote(home)].join('\n'));

  const url = recordedPid(home) !== pid && address();
  if (url) return [`Belfry is up again, at ${url} (pid ${recordedPid(home)}).`];
  throw failure('Belfry has not come up again. For the cause, see what it printed, or run: belfry logs');
}
