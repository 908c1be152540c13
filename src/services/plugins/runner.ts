import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Config } from '../../config/config';
import { redactor } from '../../config/redact';
import { BelfryError, messageOf } from '../../domain/errors';
import type { CallOptions, Entrance, PluginCall, ThreadData } from '../../domain/plugins/calls';
import type { ListedPlugin, Manifest } from '../../domain/plugins/plugin';
import { excerpt } from '../../domain/text';
import { durationMs, MINUTE, SECOND } from '../../domain/time/duration';
import { Link } from '../../lib/link';
import type { Log } from '../../lib/log';
import { assertOutOfReach, entryOf } from '../../lib/plugin-files';
import { secretNamed } from '../../lib/process/environment';
import { LONGEST_TIMER_MS } from '../../lib/process/run-process';
import type { Store } from '../../store/store';
import { storageOf } from './storage';

const THREAD = join(__dirname, '..', '..', 'plugin', 'thread.js');
const MAX_HEAP_MB = 512;
const LOAD_MS = 10 * SECOND;
/** For the calls that a person, or the next message, waits for. */
const BRIEF_MS = 30 * SECOND;
const PING_MS = 3 * SECOND;
const STOPPING = 'Belfry is stopping';
const WATCH_EVERY_MS = 30 * SECOND;

export interface Surroundings {
  config: Config;
  /** Absent where doctor runs before the first start. */
  store?: Store;
  log?: Log;
}

interface Thread {
  link: Link;
  loaded: Promise<Manifest>;
  end(reason: string): void;
}

const versionOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

class Overdue extends Error {}
class Ended extends Error {}

/** Keeps one plugin running in a thread. One that has crashed or is stuck is ended, and the next call starts another. */
export class Runner {
  private thread?: Thread;
  private loadedFile?: { path: string; version?: number };
  private isStopped = false;
  private last?: { message: string; atMs: number };
  private readonly redact: (text: string) => string;
  /** Of its module for the web app. */
  appFile?: string;

  constructor(
    private readonly listed: ListedPlugin,
    private readonly around: Surroundings,
  ) {
    this.redact = redactor(around.config);
  }

  async load(): Promise<Manifest> {
    const { config } = this.around;
    const manifest = await this.running().loaded;
    const path = entryOf(config, this.listed.source);
    this.loadedFile = { path, version: versionOf(path) };
    if (manifest.app) {
      this.appFile = resolve(dirname(path), manifest.app);
      assertOutOfReach(config, this.appFile);
    }
    return manifest;
  }

  /** Throws the plugin's own `BelfryError`, or an `unavailable` one that says what befell it. */
  async call(call: PluginCall, options: CallOptions = {}): Promise<unknown> {
    const { name } = this.listed;
    const what = call.name ? `${call.to} ${call.name}` : call.to;
    const { thread, secrets } = await this.ready();
    try {
      return await within(this.limitMs(call.to), thread.link, 'run', [call, secrets], options);
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (error instanceof BelfryError) throw new BelfryError(error.code, this.redact(error.message));
      const cause = excerpt(this.redact(messageOf(error)), 500);
      const message = `The plugin ${name} failed in ${what}: ${cause}`;
      // The end of a thread is noted already, and doctor shows the outcome of its own check.
      if (!(error instanceof Ended) && call.to !== 'check')
        await this.noteTrouble(message, error instanceof Overdue, error);
      if (error instanceof Overdue) await endIfStuck(thread, PING_MS);
      const isUnknown = call.to === 'tool' && (error instanceof Overdue || error instanceof Ended);
      throw new BelfryError(
        'unavailable',
        isUnknown ? `${message}\nThe call may or may not have taken effect.` : message,
      );
    }
  }

  /** Whether its file has been saved since Belfry loaded it. */
  isEdited(): boolean {
    return this.loadedFile !== undefined && versionOf(this.loadedFile.path) !== this.loadedFile.version;
  }

  stop(): void {
    const { thread } = this;
    this.isStopped = true;
    this.thread = undefined;
    thread?.end(STOPPING);
  }

  /** Its failure is no refusal: what waits for the plugin can go on once the owner has mended it. */
  private async ready(): Promise<{ thread: Thread; secrets: Record<string, string> }> {
    try {
      const thread = this.running();
      const { secrets } = await thread.loaded;
      // Read for each call, since .env can change.
      return {
        thread,
        secrets: Object.fromEntries(secrets.map((name) => [name, secretNamed(this.around.config, name)])),
      };
    } catch (error) {
      throw new BelfryError(
        'unavailable',
        `The plugin ${this.listed.name} cannot run: ${this.redact(messageOf(error))}`,
      );
    }
  }

  private limitMs(to: Entrance): number | undefined {
    if (to === 'receive') return undefined;
    const longMs = Math.min(durationMs(this.around.config.settings.tools.timeout), LONGEST_TIMER_MS);
    return to === 'tool' || to === 'event' || to === 'download' ? longMs : Math.min(longMs, BRIEF_MS);
  }

  private async noteTrouble(message: string, stopped: boolean, error?: unknown): Promise<void> {
    const { store, log } = this.around;
    // A receiver that fails is started again every second.
    if (this.last?.message === message && Date.now() - this.last.atMs < MINUTE) return;
    this.last = { message, atMs: Date.now() };
    log?.warn({ plugin: this.listed.name, error }, message);
    await store?.plugins.noteTrouble(this.listed.name, { message, stopped }).catch(() => {});
  }

  private running(): Thread {
    if (this.isStopped) throw new Ended(STOPPING);
    this.thread ??= this.start();
    return this.thread;
  }

  private start(): Thread {
    const { config, store, log } = this.around;
    const { name, source, settings } = this.listed;
    const workerData: ThreadData = { file: entryOf(config, source), settings, variables: { ...config.variables } };
    const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB };
    const worker = new Worker(THREAD, { workerData, execArgv: [], resourceLimits });
    const link = new Link(worker, {
      ...storageOf(store, name),
      log: (message: string) => log?.info({ plugin: name }, message),
    });
    // A loop in a timer or a receiver makes no call overdue.
    const watch = setInterval(() => endIfStuck(thread, this.limitMs('tool')), WATCH_EVERY_MS).unref();
    const end = (reason: string): void => {
      clearInterval(watch);
      void worker.terminate();
      const isMishap = this.thread === thread;
      if (isMishap) this.thread = undefined;
      const message = `The plugin ${name} stopped: ${excerpt(this.redact(reason), 500)}`;
      void Promise.resolve(isMishap && this.noteTrouble(message, true)).then(() => link.close(new Ended(reason)));
    };
    worker.on('error', (error) => end(messageOf(error)));
    worker.on('exit', (status) => this.thread === thread && end(`it exited with status ${status}`));

    // Its time to load counts from when the thread answers, however busy the machine is.
    const loaded = link.call('ping', []).then(() => within(LOAD_MS, link, 'load', []) as Promise<Manifest>);
    loaded.catch((error: unknown) => this.thread === thread && end(messageOf(error)));
    const thread: Thread = { link, loaded, end };
    return thread;
  }
}

/** A call that fails with `Overdue` after `limitMs`, if there is a limit. */
function within(
  limitMs: number | undefined,
  link: Link,
  name: string,
  args: unknown[],
  { signal, lend }: CallOptions = {},
): Promise<unknown> {
  if (limitMs === undefined) return link.call(name, args, { signal, lend });
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(new Overdue(`it did not answer within ${limitMs / SECOND}s`)), limitMs);
  const either = signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
  return link.call(name, args, { signal: either, lend }).finally(() => clearTimeout(timer));
}

async function endIfStuck({ link, end }: Thread, limitMs?: number): Promise<void> {
  await within(limitMs, link, 'ping', []).catch((error) => error instanceof Overdue && end('it was stuck in a loop'));
}
