// One of the two databases is older than the other.

import { send } from '../../../src/activities/deliveries/send';
import { closeFollowUp, refreshFollowUp, saveFollowUp } from '../../../src/activities/follow-ups/follow-ups';
import { closeReminder, openReminder, settleReminder } from '../../../src/activities/follow-ups/reminders';
import { saveJob } from '../../../src/activities/jobs/jobs';
import { refreshJob, tickJob } from '../../../src/activities/jobs/ticks';
import { loadConfig } from '../../../src/config/load-config';
import { inherit } from '../../../src/domain/agent/turn';
import { ALL_ON } from '../../../src/domain/chats/chat';
import { newJob } from '../../../src/domain/jobs/job-rules';
import { HOUR } from '../../../src/domain/time/duration';
import { hurryReminders } from '../../../src/services/reconcile/hurry';
import { wasRemoved } from '../../../src/services/reconcile/pass';
import { Inbox } from '../../../src/workflows/chats/inbox';
import { clientThatHears, runActivity } from '../../support/activities';
import { until } from '../../support/waiting';
import { temporaryHome } from '../home/temporary-home';
import { ENGINES, twoStores } from '../operations/rows';

const inherits = { model: null, provider: null, switches: ALL_ON };
const at = (ms = 0) => new Date(Date.now() + ms).toISOString();
const id = 'fu';

describe.each(ENGINES)('on %s', (engine) => {
  let deps: any;
  beforeEach(async () => {
    const [store] = await twoStores(engine);
    deps = { store, config: loadConfig(temporaryHome()), log: { warn() {} }, upSinceMs: 0 };
    deps.config.settings.desktop.notifications = false;
  });
  const remind = (fields: object = {}) =>
    deps.store.followUps.add({
      ...{ id, kind: 'reminder', text: 'x', chat: 'local:main', timezone: 'UTC', created_by: 'owner' },
      ...{ due_at: at(-HOUR), until: null, repeat: { every: '1h', times: 5 }, rights: inherit(inherits), ...fields },
    });
  const stored = () => deps.store.followUps.get(id);
  const deliver = (delivery: string) => runActivity(send, { ...deps, temporal: clientThatHears() }, { id: delivery });

  test('a reminder that went out after the store was copied is done, and its buttons retire quietly', async () => {
    await remind({ repeat: null });
    expect(await refreshFollowUp(deps, { id, due: null, sends: 1 })).toBeNull();
    expect(await settleReminder(deps, { id, number: 1, now_ms: 0 })).toMatchObject({ status: 'done' });
    expect(await stored()).toMatchObject({ status: 'done', sends: 1, error: null });
  });

  test('one that repeats keeps its next time, unless the owner has moved it since', async () => {
    await remind();
    const due = { at: at(HOUR), in_words: '', revision: 0 };
    expect(await refreshFollowUp(deps, { id, due, sends: 2 })).toMatchObject({ at: due.at });
    const moved = at(5 * HOUR);
    await deps.store.followUps.update(id, { due_at: moved, revision: 1 });
    expect(await refreshFollowUp(deps, { id, due, sends: 3 })).toMatchObject({ at: moved });
    expect(await stored()).toMatchObject({ status: 'waiting', sends: 3 });
  });

  test('a workflow that has missed sends goes on from the last, and drops none', async () => {
    await remind();
    const first = { at: (await stored()).due_at, in_words: '' };
    let due: any = first;
    for (const number of [1, 2]) {
      const { deliveries }: any = await openReminder(deps, { id, number, due });
      await deliver(deliveries[0].id);
      due = await closeReminder(deps, { id, number, due, now_ms: Date.now() + number * HOUR });
    }
    const refreshed = await refreshFollowUp(deps, { id, due: first, sends: 0 });
    expect(Date.parse(refreshed!.at)).toBeLessThanOrEqual(Date.now());
    for (const known of [first, refreshed]) {
      expect(await openReminder(deps, { id, number: 1, due: known })).toMatchObject({ number: 2 });
      expect(await closeReminder(deps, { id, number: 2, due: known, now_ms: Date.now() })).toEqual(due);
    }
  });

  test('a follow-up that failed gives that as its result', async () => {
    await remind({ kind: 'task', repeat: null });
    await deps.store.followUps.update(id, { error: 'No.' });
    expect(await closeFollowUp(deps, { id })).toBe('failed');
  });

  test('a job that completed after the store was copied does not run again', async () => {
    const made = { id: 'job', origin: 'local:main', created_by: 'owner', inherits, paused: false } as const;
    const job = newJob({ name: 'once', schedule: 'in 1 hour', prompt: 'x' }, made, Date.now(), deps.config.settings);
    await deps.store.jobs.save(job);
    const clock = { next: null, runs_started: 1, revision: job.revision };
    expect(await refreshJob(deps, { id: 'job', clock })).toEqual(clock);
    expect(await deps.store.jobs.find('job')).toMatchObject({ state: 'completed', next_run_at: null });
  });

  test.each([
    ['refresh', (clock) => refreshJob(deps, { id: 'job', clock })],
    ['tick', async (clock) => (await tickJob(deps, { id: 'job', clock, now_ms: Date.now(), open: [] })).clock],
  ])(
    'a schedule that the store has lost gives way to the stored one at a %s, and the owner is told',
    async (_, act) => {
      const made = { id: 'job', origin: 'local:main', created_by: 'owner', inherits, paused: false } as const;
      const job = newJob({ name: 'brief', schedule: 'every 1h', prompt: 'x' }, made, Date.now(), deps.config.settings);
      await deps.store.jobs.save(job);
      const edited = { next: { at: at(-5000), in_words: '' }, runs_started: 0, revision: 1 };
      expect(await act(edited)).toMatchObject({ next: { at: job.next_run_at }, revision: 2 });
      expect((await deps.store.jobs.find('job')).next_run_at).toBe(job.next_run_at);
      expect(await deps.store.runs.open()).toEqual([]);
      expect(await deps.store.deliveries.pending()).toMatchObject([
        { content: { text: expect.stringContaining('job "brief" has its earlier schedule again (every 1h)') } },
      ]);
    },
  );

  test('a request that is repeated after its workflow was lost goes on from what the first one stored', async () => {
    const made = { id: 'job', origin: 'local:main', created_by: 'owner', inherits } as const;
    const given = { name: 'once', schedule: 'every 1m', repeat: 1, reminder: 'Tea' };
    const [first, second] = [-90_000, 0].map((ms) => newJob(given, made, Date.now() + ms, deps.config.settings));
    Object.assign(deps, { tools: [] });
    const ticked = await tickJob(deps, { id: 'job', clock: await saveJob(deps, first), now_ms: Date.now(), open: [] });
    expect([Boolean(ticked.run), await saveJob(deps, second)]).toEqual([true, { ...ticked.clock, revision: 0 }]);

    await remind();
    const stored = await deps.store.followUps.get(id);
    expect((await saveFollowUp(deps, { ...stored, due_at: at(HOUR) })).at).toBe(stored.due_at);
  });

  test('a notice that cannot be written does not undo its message, whose escapes are gone', async () => {
    const content = { kind: 'result', text: '\u001b[31mred\u001b[0m', notice: { about: null, text: 'x' } };
    await deps.store.deliveries.add({ id: 'd', source: 'd', target: 'local:main', content });
    await deliver('d');
    expect(await deps.store.deliveries.get('d')).toMatchObject({ status: 'delivered', content: { text: 'red' } });
    expect((await deps.store.notices.ready('local:main')).ids).toEqual([]);
  });

  test('a reminder whose timer is late is woken, once', async () => {
    await remind();
    await remind({ id: 'later', due_at: at(HOUR) });
    await remind({ id: 'task', kind: 'task' });
    const woken: string[] = [];
    const getHandle = (workflow: string) => ({ signal: async () => woken.push(workflow) });
    const temporal = { workflow: { getHandle }, withDeadline: (_: number, ask: () => unknown) => ask() };
    const looks = jest.spyOn(deps.store.followUps, 'unsentBy');
    const stop = new AbortController();
    const hurrying = hurryReminders({ ...deps, temporal }, stop.signal);
    await until(() => looks.mock.calls.length > 2);
    stop.abort();
    await hurrying;
    expect(woken).toEqual(['follow-up/fu']);
  });
});

test('a heartbeat that was set after the last one was cleared is not taken for removed', () => {
  const ended = { status: 'COMPLETED', closedAt: new Date() } as const;
  expect([-HOUR, HOUR].map((ms) => wasRemoved(ended, { created_at: at(ms) }))).toEqual([true, false]);
});

test('a chat takes a message again if the store has no answer to it, but never while it is waiting', () => {
  const inbox = new Inbox({ waiting: [], recent: ['m'] });
  inbox.add({ id: 'm' });
  expect(inbox.hasWork).toBe(false);
  for (const _ of [1, 2]) inbox.add({ id: 'm', again: true });
  expect(inbox.state.waiting).toHaveLength(1);
});
