import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Client } from '@temporalio/client';
import { Belfry } from '../../src/client/belfry';
import { Sqlite } from '../../src/lib/sqlite';
import { type ModelOptions, startModel } from '../stand-ins/model';
import { startTelegram } from '../stand-ins/telegram';
import { thriftyEnvironment } from './thrift';
import { freePorts, until } from './waiting';

/** The one Telegram user who is allowed, and their private chat. */
export const OWNER = 1234;
export const OWNER_CHAT = `telegram:${OWNER}`;
export const API_TOKEN = 'test-token-0123456789abcdef';

export interface Options {
  /** Merged, section by section, into settings with low floors. A function gets the addresses in use. */
  settings?: Record<string, any> | ((addresses: { url: string; modelUrl: string }) => Record<string, any>);
  env?: Record<string, string | undefined>;
  model?: ModelOptions;
  /** Lets `travel` move a workflow's clock. */
  timeTravel?: boolean;
  /** Prepare the home, and leave the start to the test. */
  stopped?: boolean;
}

export type TestBelfry = Awaited<ReturnType<typeof startBelfry>>;

/** A real `belfry up` on a home of its own, between a stand-in model and a stand-in Telegram. */
export async function startBelfry(options: Options = {}) {
  const [model, telegram, [port, temporalPort, uiPort]] = await Promise.all([
    startModel(options.model),
    startTelegram(),
    freePorts(3),
  ]);
  const home = mkdtempSync(join(tmpdir(), 'belfry-test-'));
  const url = `http://127.0.0.1:${port}`;
  const program = join(`${process.env.BELFRY_TEST_BUILD}${options.timeTravel ? '-time-travel' : ''}`, 'cli', 'main.js');
  const env = {
    PATH: `${join(home, 'bin')}:${process.env.PATH}`,
    HOME: home,
    BELFRY_HOME: home,
    BELFRY_TEMPORAL_BIN: process.env.BELFRY_TEMPORAL_BIN,
    BELFRY_API_TOKEN: API_TOKEN,
    // Or `init` would ask whatever listens at the usual ports of this machine.
    BELFRY_MODEL_SERVERS: 'none',
    TELEGRAM_BOT_TOKEN: telegram.token,
    ...thriftyEnvironment(),
    ...options.env,
  };
  const settings: Record<string, any> = {
    timezone: 'Europe/Berlin',
    model: { name: 'stand-in', base_url: model.url },
    telegram: { allowed_users: [OWNER], api_root: telegram.url },
    follow_ups: { min_delay: '1s' },
    cron: { min_interval: '1s' },
    heartbeat: { min_interval: '1s' },
    memory: { review_every: 0 },
    desktop: { notifications: false },
    http: { port },
    temporal: { port: temporalPort, ui_port: uiPort },
  };
  let child: ChildProcess | undefined;
  let output = '';
  let temporal: Client | undefined;

  /** Writes a file under the home, and gives its path. */
  function write(name: string, content: string | Uint8Array, mode?: number) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), content, { mode });
    return join(home, name);
  }

  /** A running Belfry takes it up within about a second. */
  function configure(changes: Record<string, any>) {
    for (const [key, value] of Object.entries(changes)) {
      settings[key] = value?.constructor === Object ? { ...settings[key], ...value } : value;
    }
    write('config.yaml', JSON.stringify(settings, null, 2));
  }

  async function start() {
    output = '';
    const args = ['--require', join(__dirname, 'die-with-parent.js'), program, 'up'];
    const started = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [started.stdout, started.stderr]) stream.on('data', (text) => (output += text));
    child = started;
    await until(() => {
      if (started.exitCode !== null) throw new Error(`belfry up ended:\n${output}`);
      return output.includes('Belfry is up');
    });
  }

  async function stop(signal: NodeJS.Signals = 'SIGINT') {
    if (!child || child.exitCode !== null || child.signalCode) return child?.exitCode;
    child.kill(signal);
    return (await once(child, 'exit'))[0];
  }

  /** `kill -9` of Belfry and of its Temporal server. */
  async function kill() {
    const pidFile = join(home, 'run', 'temporal.pid');
    const server = existsSync(pidFile) && Number.parseInt(readFileSync(pidFile, 'utf8'), 10);
    const stopped = stop('SIGKILL');
    try {
      if (server) process.kill(server, 'SIGKILL');
    } catch {}
    rmSync(pidFile, { force: true });
    await stopped;
  }

  const api = new Belfry({ url, token: API_TOKEN });

  const belfry = {
    home,
    url,
    uiUrl: `http://127.0.0.1:${uiPort}`,
    program,
    env,
    settings,
    model,
    telegram,
    api,
    write,
    configure,

    /** Makes an edit to the files, and waits until the running Belfry has taken it up. */
    async applied(edit: () => unknown) {
      const changes = () => belfry.log().split('The settings have changed').length;
      const before = changes();
      edit();
      await until(() => changes() > before);
    },

    start,
    stop,
    kill,
    output: () => output,
    pid: () => child?.pid,
    log: () => readFileSync(join(home, 'logs', 'belfry.log'), 'utf8'),

    /** Runs a command of the program to its end. */
    cli: (args: string[], input = '', moreEnv = {}) =>
      new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
        const running = execFile(
          process.execPath,
          [program, ...args],
          { env: { ...env, ...moreEnv } },
          (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
        );
        running.stdin?.end(input);
      }),

    /** A raw request under /api/v1. */
    async request(method: string, path: string, body?: unknown, headers = {}) {
      const response = await fetch(`${url}/api/v1${path}`, {
        method,
        headers: { Authorization: `Bearer ${API_TOKEN}`, ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      return { status: response.status, body: (await response.json()) as any };
    },

    /** Sends a message to a chat, and gives the text of its reply. */
    async say(chat: string, text: string) {
      const { id } = await api.chats.send(chat, text);
      return (await belfry.message(chat, ({ reply_to }) => reply_to === id)).text;
    },

    /** The newest matching message from Belfry in a chat, past or future. */
    message: (chat: string, matches: (message: any) => unknown) =>
      until(async () =>
        (await api.chats.messages(chat)).items.find((each) => each.role === 'assistant' && matches(each)),
      ),

    /** Runs a job now, and gives the run once it and its deliveries are over. */
    async runJob(job: string) {
      return belfry.finished((await api.jobs.run(job)).id);
    },

    finished: (runId: string) =>
      until(async () => {
        const run = await api.runs.get(runId);
        return run.finished_at && run.deliveries.every(({ status }) => status !== 'pending') ? run : undefined;
      }),

    async temporal() {
      // It takes seconds to load, and most tests do without it.
      const { Client, Connection } = require('@temporalio/client');
      const options = { address: `127.0.0.1:${temporalPort}`, channelArgs: { 'grpc.enable_http_proxy': 0 } };
      temporal ??= new Client({ connection: await Connection.connect(options) });
      return temporal;
    },

    /** Waits until a workflow has acted on all that it was told: it sleeps, or it has ended. */
    async idle(workflowId: string) {
      const workflow = (await belfry.temporal()).workflow.getHandle(workflowId);
      await until(async () => {
        const { raw, status } = await workflow.describe();
        return status.name !== 'RUNNING' || !(raw.pendingWorkflowTask || raw.pendingActivities?.length);
      });
    },

    /** Moves one workflow's clock on; needs `timeTravel`. */
    travel: async (workflowId: string, ms: number) =>
      (await belfry.temporal()).workflow.getHandle(workflowId).signal('time-travel', ms),

    /** Runs one statement on the store, for faults that only damage can cause. */
    sql(statement: string, ...values: unknown[]): any {
      const database = new Sqlite(join(home, 'belfry.db'));
      try {
        const prepared = database.prepare(statement);
        return prepared.reader ? prepared.all(values) : prepared.run(values);
      } finally {
        database.close();
      }
    },

    /** Ends everything, and fails if any request was one that a real model server would refuse. SHOW_LOG=1 prints the log. */
    async close() {
      if (process.env.SHOW_LOG) process.stderr.write(output + belfry.log());
      await temporal?.connection.close();
      await kill();
      await Promise.all([model.close(), telegram.close()]);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      const refusals = model.violations.map(({ refusal }) => refusal);
      if (refusals.length > 0) throw new Error(`The model refused malformed requests: ${refusals.join('; ')}`);
    },
  };

  configure(
    (typeof options.settings === 'function' ? options.settings({ url, modelUrl: model.url }) : options.settings) ?? {},
  );
  if (!options.stopped) await start().catch((error) => belfry.close().then(() => Promise.reject(error)));
  return belfry;
}
