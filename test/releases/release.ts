import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { TestBelfry } from '../support/belfry';

/** One folder for each released version: its histories, stored homes, and the names that it made public. */
export const RELEASES = join(__dirname, '..', 'fixtures', 'releases');

export const versions = () => readdirSync(RELEASES);

export const unpack = (version: string, name: string) =>
  gunzipSync(readFileSync(join(RELEASES, version, `${name}.gz`)));

export interface Recorded {
  type: string;
  workflowId: string;
  history: { events: any[] };
}

/** Each `record…` test leaves a file of them. */
export const historiesOf = (version: string): Recorded[] =>
  readdirSync(join(RELEASES, version), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.json.gz'))
    .sort()
    .flatMap((name) => JSON.parse(unpack(version, name.slice(0, -'.gz'.length)).toString()));

/** Histories from between two releases, each recorded by the change that added its workflow. */
const ADDED_STORIES = join(RELEASES, '..', 'added-stories');

export const addedHistories = (): Recorded[] =>
  readdirSync(ADDED_STORIES).flatMap((name) =>
    JSON.parse(gunzipSync(readFileSync(join(ADDED_STORIES, name))).toString()),
  );

export const releasedSurface = (version: string) => unpack(version, 'surface.txt').toString().split('\n');

export const DATABASES = ['belfry.db', 'temporal.db'];

/** What must read the same in every later release, however long after the recording it is opened. */
export async function contentsOf({ api }: TestBelfry) {
  const pick = (items: any[], ...fields: string[]) =>
    items.map((item) => Object.fromEntries(fields.map((field) => [field, item[field]])));
  return {
    follow_ups: pick((await api.followUps.list()).items, 'id', 'kind', 'task', 'reminder', 'chat', 'due_at'),
    jobs: pick(
      (await api.jobs.list()).items,
      'id',
      'name',
      'schedule',
      'prompt',
      'script',
      'state',
      'deliver',
      'reasoning_effort',
    ),
    runs: pick((await api.runs.list()).items, 'id', 'status', 'output', 'usage'),
    messages: pick((await api.chats.messages('local:kept')).items, 'id', 'role', 'text'),
    notices: pick((await api.prompts.notices({ chat: 'local:held' })).items, 'id', 'text'),
    heartbeats: pick((await api.heartbeats.list()).items, 'chat', 'prompt', 'state'),
    goals: pick((await api.goals.list()).items, 'chat', 'objective', 'state'),
    memory: await api.memory.list(),
  };
}
