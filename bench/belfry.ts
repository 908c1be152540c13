import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Belfry } from '../src/client/belfry';
import { freePorts } from '../test/support/waiting';
import { Service } from './service';
import { OWNER, Stage } from './stage';
import { idleCron, type Schedule, type Subject } from './subject';

const TOKEN = 'benchmark-token-0123456789abcdef';

export interface Setup {
  /** A folder that the build wrote. */
  build: string;
  temporal: string;
  /** Sections of config.yaml that differ from the defaults. */
  changes?: object;
  variables?: Record<string, string>;
}

export interface BelfrySubject extends Subject {
  api: Belfry;
  scheduleReminder: Schedule;
}

/** A Belfry, not yet started, with default settings but for its addresses and the desktop, which a server lacks. */
export async function withBelfry<T>(
  { build, temporal, changes, variables }: Setup,
  home: string,
  work: (belfry: BelfrySubject) => Promise<T>,
): Promise<T> {
  const stage = await Stage.open();
  const [port, temporalPort, uiPort] = await freePorts(3);
  const settings = {
    timezone: 'UTC',
    model: { name: 'stand-in', base_url: stage.model.url },
    telegram: { allowed_users: [OWNER], api_root: stage.telegram.url },
    desktop: { notifications: false },
    http: { port },
    temporal: { port: temporalPort, ui_port: uiPort },
    ...changes,
  };
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'config.yaml'), JSON.stringify(settings));

  const url = `http://127.0.0.1:${port}`;
  const api = new Belfry({ url, token: TOKEN });
  const service = new Service({
    node: process.execPath,
    script: join(build, 'cli', 'main.js'),
    serve: ['up'],
    readyUrl: `${url}/healthz`,
    log: join(home, 'output.log'),
    env: {
      PATH: process.env.PATH,
      HOME: home,
      BELFRY_HOME: home,
      BELFRY_TEMPORAL_BIN: temporal,
      BELFRY_API_TOKEN: TOKEN,
      TELEGRAM_BOT_TOKEN: stage.telegram.token,
      ...variables,
    },
  });
  const schedule =
    (kind: 'task' | 'reminder'): Schedule =>
    (chat, text, dueMs) =>
      api.followUps.create({ [kind]: text, chat: `telegram:${chat}`, when: new Date(dueMs).toISOString() });

  try {
    return await work({
      stage,
      service,
      api,
      scheduleTask: schedule('task'),
      scheduleReminder: schedule('reminder'),
      addJob: (name) => api.jobs.create({ name, schedule: idleCron(), prompt: name, deliver: [`telegram:${OWNER}`] }),
      listing: ['cron', 'list', '--json'],
      leadMs: (tasks) => 6000 + tasks * 250,
    });
  } finally {
    await service.stop();
    await stage.close();
  }
}
