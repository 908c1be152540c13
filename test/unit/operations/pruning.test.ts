import { cutoffs } from '../../../src/domain/jobs/retention';
import { DAY } from '../../../src/domain/time/duration';
import { readMetrics } from '../../../src/services/status/metrics';
import { pruneStore } from '../../../src/store/pruning/pruning';
import type { Store } from '../../../src/store/store';
import { addTurn, deliveryOf, ENGINES, LONG_AGO, order, twoStores } from './rows';

test('a short setting leaves the guards their day, and a huge one is no error', () => {
  const nowMs = Date.parse('2030-01-02T00:00:00Z');
  expect(cutoffs('1h', nowMs)).toEqual({
    before: '2030-01-01T23:00:00.000Z',
    guardsBefore: '2030-01-01T00:00:00.000Z',
  });
  expect(cutoffs('999999999w', nowMs).before).toBe('1970-01-01T00:00:00.000Z');
});

describe.each(ENGINES)('on %s', (engine) => {
  let store: Store;
  beforeEach(async () => {
    [store] = await twoStores(engine);
  });

  const prune = (...inUse: string[]) =>
    pruneStore(store, { ...cutoffs('30d', Date.now() + 31 * DAY), inUse: new Set(inUse) });
  const left = async (table: string, column = 'id') =>
    (await (store.db as any).selectFrom(table).select(column).execute()).map((row) => row[column]).sort();
  test("another agent's task goes with its push targets, once it is over", async () => {
    for (const id of ['open', 'over']) {
      await store.a2aTasks.add({ id, caller: 'c', caller_name: 'C', context: 'x' }, { id, role: 'user', text: id });
      await store.a2aPushes.put(id, { id, url: 'https://example.org' });
    }
    await store.a2aTasks.show(await store.a2aTasks.get('over'), 'completed');
    const first = await store.a2aTasks.of('c', { limit: 1 });
    const second = await store.a2aTasks.of('c', { limit: 1, cursor: first.next_cursor! });
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(['over', 'open']);
    await prune();
    expect([await left('a2a_tasks'), await left('a2a_pushes', 'task')]).toEqual([['open'], ['open']]);
  });

  async function finished(id: string, change = {}, fields = {}) {
    await store.runs.queue(order(id, fields));
    await store.runs.update(id, { status: 'succeeded', started_at: LONG_AGO, finished_at: LONG_AGO, ...change });
  }
  async function delivered(id: string, source: string, target?: string) {
    await store.deliveries.add(deliveryOf(id, source, target));
    await store.deliveries.markDelivered(id);
  }
  async function asked(id: string, source: string) {
    await delivered(id, source);
    await store.questions.add({
      id,
      kind: 'notice',
      chat: 'local:main',
      text: '?',
      workflow_id: `w/${id}`,
      expires_at: LONG_AGO,
    });
  }

  test('a run stays while its command runs, or later work has gone on with its sub-agent', async () => {
    const work = (id: string, source: string, agent: string | null) =>
      store.background.add({
        ...{
          id,
          kind: agent ? 'sub_agent' : 'command',
          turn: source,
          call: id,
          root: source,
          chat: 'local:main',
          source,
        },
        ...{ maker: 'job', made_in: 'x', member: null, agent, text: 'x', time_ms: 1, room: 1 },
      });
    for (const id of ['running', 'messaged', 'over']) await finished(id);
    await work('cmd', 'running', null);
    await work('first', 'messaged', 'first');
    await work('second', 'a chat', 'first');
    await work('alone', 'over', 'alone');
    for (const id of ['first', 'second', 'alone']) await store.background.markTold(id);
    await prune();
    expect(await left('runs')).toEqual(['messaged', 'running']);
    expect(await left('background')).toEqual(['cmd', 'first', 'second']);
  });

  test('an old run goes with all that hangs on it, and no total falls', async () => {
    await finished('old');
    await addTurn(store, 'old');
    await store.turns.end('old', 'answered');
    await store.attempts.isFirst('old/script');
    await store.requests.claim('key', 'body');
    await delivered('result', 'old');
    await delivered('event', 'event', 'webhook:log');
    for (const [id, source] of [
      ['offer', 'result'],
      ['approval', 'approval'],
    ]) {
      await asked(id, source);
      await store.questions.settle(id, 'expired');
      await delivered(`${id}.outcome`, source);
    }
    const metrics = await readMetrics({ store });
    expect(await prune()).toBe(1);
    for (const table of ['runs', 'turns', 'transcripts', 'model_calls', 'deliveries', 'prompts'])
      expect([table, await left(table)]).toEqual([table, []]);
    for (const table of ['entries', 'attempts', 'requests'])
      expect([table, await left(table, 'key')]).toEqual([table, []]);
    expect(await readMetrics({ store })).toBe(metrics);
  });

  test('what is young or still open stays', async () => {
    for (const id of ['unsent', 'asking', 'closing', 'offering', 'cause', 'old']) await finished(id);
    await finished('young', { finished_at: new Date(Date.now() + 2 * DAY).toISOString() });
    await store.runs.queue(order('follower', { after_run: 'cause' }));
    await store.deliveries.add(deliveryOf('pending', 'unsent'));
    await delivered('result', 'asking');
    await asked('offer', 'result');
    await delivered('just-sent', 'offering');
    await delivered('reply', 'a-message');
    await asked('approval', 'approval');
    await addTurn(store, 'working');
    await store.attempts.isFirst('working/1/0');
    for (const state of ['held', 'ready', 'told', 'dismissed', 'expired'] as const)
      await store.notices.add({ id: state, chat: 'local:main', about: '', text: '', state });

    expect(await prune('run/closing', 'just-sent')).toBe(1);
    expect(await left('runs')).toEqual(['asking', 'cause', 'closing', 'follower', 'offering', 'unsent', 'young']);
    expect(await left('deliveries')).toEqual(['approval', 'just-sent', 'offer', 'pending', 'reply', 'result']);
    expect(await left('attempts', 'key')).toEqual(['working/1/0']);
    expect(await left('notices')).toEqual(['held', 'ready']);
  });

  test("a job's latest result and latest output stay, behind more than a batch of skips", async () => {
    const job = { id: 'job', definition: { name: 'j' }, timing: null, state: 'paused', runs_started: 0, failure: null };
    await store.jobs.save({ ...job, origin: 'local:main', created_by: 'owner', created_at: LONG_AGO } as any);
    const ofJob = { job_id: 'job' };
    await finished('older', {}, ofJob);
    await finished('output', {}, ofJob);
    await finished('failure', { status: 'failed' }, ofJob);
    await store.atomically([], async ({ runs }) => {
      for (let count = 0; count < 120; count++) await runs.skip(order(`skip ${count}`, ofJob), 'overlap');
    });
    expect(await prune()).toBe(121);
    expect(await left('runs')).toEqual(['failure', 'output']);
  });
});
