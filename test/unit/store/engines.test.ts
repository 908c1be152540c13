import { sql } from 'kysely';
import { prepareHome } from '../../../src/config/home';
import { inherit } from '../../../src/domain/agent/turn';
import { ALL_ON } from '../../../src/domain/chats/chat';
import { copyStore } from '../../../src/store/copy';
import { isStoreError } from '../../../src/store/errors';
import { openStore } from '../../../src/store/open';
import { whileHolding } from '../../../src/store/roles';
import type { Store } from '../../../src/store/store';
import { newDatabase, POSTGRES_URL } from '../../support/postgres';
import { until } from '../../support/waiting';
import { temporaryHome } from '../home/temporary-home';

const opened: Store[] = [];
afterEach(() => Promise.all(opened.splice(0).map((store) => store.close())));

async function newPlace(engine: string) {
  const home = temporaryHome();
  prepareHome(home);
  return { home, variables: engine === 'postgres' ? { BELFRY_DATABASE_URL: await newDatabase() } : {} };
}

async function open(place, options?) {
  opened.push(await openStore(place, options));
  return opened.at(-1)!;
}

const rights = inherit({ model: null, provider: null, switches: ALL_ON });
const plan = (id: string, due_at = '2027-01-01T00:00:00.000Z'): any => ({
  id,
  kind: 'reminder',
  text: '[1]',
  chat: 'local:main',
  due_at,
  timezone: 'UTC',
  created_by: 'owner',
  until: null,
  repeat: null,
  rights,
});
const order: any = {
  id: 'run_1',
  job_id: 'job_1',
  job_name: 'a',
  trigger: 'schedule',
  slot: '2027-01-01T00:00:00.000Z',
  late: false,
  workflow_id: 'w',
};

describe.each(['sqlite', ...(POSTGRES_URL ? ['postgres'] : [])])('on %s', (engine) => {
  test("a plugin's values are replaced and found by a prefix, and a new load forgets its trouble", async () => {
    const { plugins } = await open(await newPlace(engine));
    for (const id of ['a/🔔%1', 'a/🔔x', 'ab/🔔%1', 'a/🔔%1']) await plugins.putValue(id, JSON.stringify(id));
    expect([await plugins.idsUnder('a/🔔%'), await plugins.value('a/🔔x')]).toEqual([['a/🔔%1'], '"a/🔔x"']);
    const manifest = { secrets: [], tools: [], commands: [], events: ['run.failed'], routes: [] };
    await plugins.noteLoaded('a', manifest);
    await plugins.noteTrouble('a', { message: 'Boom', stopped: false });
    expect(await plugins.trouble('a')).toMatchObject({ message: 'Boom' });
    await plugins.noteLoaded('a', manifest);
    expect([await plugins.trouble('a'), [...(await plugins.manifests())]]).toEqual([undefined, [['a', manifest]]]);
  });

  test('lists page in order, and text that looks like JSON stays text', async () => {
    const { followUps } = await open(await newPlace(engine));
    for (const [id, day] of Object.entries({ late: 3, early: 1, tied: 1 }))
      await followUps.add(plan(id, `2027-01-0${day}T00:00:00.000Z`));
    const first = await followUps.list({ status: 'waiting', limit: 1 });
    const rest = await followUps.list({ status: 'waiting', limit: 5, cursor: first.next_cursor! });
    expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(['early', 'tied', 'late']);
    expect(first.items[0]).toMatchObject({ text: '[1]', rights, late: 0 });
    expect(await followUps.countWaiting()).toBe(3);
  });

  test('a keyed write that is repeated changes nothing', async () => {
    const store = await open(await newPlace(engine));
    expect([await store.attempts.isFirst('k'), await store.attempts.isFirst('k')]).toEqual([true, false]);
    for (const text of ['first\0', 'second'])
      await store.messages.addOutgoing('m', 'local:main', { kind: 'reply', text }, false);
    expect((await store.messages.list('local:main', { limit: 5 })).items).toMatchObject([
      { text: 'first\uFFFD', read: false },
    ]);
    const tokens = { input_tokens: 10, cached_tokens: 0, output_tokens: 5, reasoning_tokens: 0, estimated_calls: 0 };
    const call: any = {
      turn: 't',
      kind: 'run',
      chat: 'local:main',
      source: 's',
      job_id: null,
      provider: 'custom',
      model: 'm',
      at: 'now',
      day: '2027-01-01',
      ...tokens,
    };
    for (const key of ['a', 'a', 'b']) await store.modelCalls.add({ ...call, id: key, key });
    expect(await store.modelCalls.between('2027-01-01', '2027-01-01', 'day')).toMatchObject([
      { calls: 2, input_tokens: 20 },
    ]);
  });

  test('search finds stems, and leaves private messages out', async () => {
    const { messages, search } = await open(await newPlace(engine));
    await messages.addOutgoing('a', 'local:main', { kind: 'reply', text: 'The builds failed' }, true);
    await messages.addOutgoing('b', 'local:main', { kind: 'reply', text: 'A secret build', private: true }, true);
    expect(await search.find({ words: ['build'], except: '', limit: 5 })).toMatchObject([
      { passage: 'The builds failed' },
    ]);
  });

  test('a skip gives way to a run that has not started, and never replaces one that has', async () => {
    const { runs } = await open(await newPlace(engine));
    await runs.skip(order, 'overlap');
    await runs.queue(order);
    expect(await runs.get(order.id)).toMatchObject({ status: 'queued', reason: null });
    await runs.update(order.id, { status: 'running' });
    await runs.skip(order, 'overlap');
    expect((await runs.get(order.id)).status).toBe('running');
  });

  test('transactions take turns, and one that fails leaves no row and no event', async () => {
    const store = await open(await newPlace(engine));
    const events: unknown[] = [];
    store.events.subscribe((event) => events.push(event));
    const takeLastPlace = (id: string) =>
      store.atomically(['places', id], async ({ followUps }) => {
        await followUps.add(plan(id));
        if ((await followUps.countWaiting()) > 1) throw new Error('full');
      });
    const failures = (await Promise.allSettled(['a', 'b', 'c', 'd'].map(takeLastPlace))).filter(
      (each) => each.status === 'rejected',
    );
    expect(failures.map(({ reason }) => isStoreError(reason))).toEqual([false, false, false]);
    expect([await store.followUps.countWaiting(), events.length]).toEqual([1, 1]);
  });

  test("the database's own failures are told apart", async () => {
    const store = await open(await newPlace(engine));
    await store.db.schema.dropTable('attempts').execute();
    expect(isStoreError(await store.attempts.isFirst('k').catch((error) => error))).toBe(true);
  });

  test('a store from a newer version is refused', async () => {
    const place = await newPlace(engine);
    await (await open(place)).db.updateTable('store_version').set({ version: 999 }).execute();
    await expect(openStore(place)).rejects.toThrow('from a newer Belfry');
  });

  test("events reach every process's listeners once, however long they are", async () => {
    const place = await newPlace(engine);
    const stores = [await open(place, { shared: true }), await open(place, { shared: true })];
    const heard: any[][] = [[], []];
    for (const index of [0, 1]) stores[index].events.subscribe((event) => heard[index].push(event));
    await until(() => {
      stores[0].events.publish({ type: 'ready' });
      return heard[1].length > 0;
    });
    const texts = ['🔔\n'.repeat(9000), 'same', 'same', 'last'];
    for (const text of texts) stores[0].events.publish({ type: 'text', chat: 'local:main', turn: 't', text });
    await until(() => heard[1].at(-1).text === 'last');
    for (const events of heard) expect(events.flatMap(({ text }) => text ?? [])).toEqual(texts);
  });

  test('one process at a time has a role, and the next takes it over', async () => {
    const place = await newPlace(engine);
    const story: string[] = [];
    const take = (name: string) => {
      const stop = new AbortController();
      const done = whileHolding(place, 'telegram', stop.signal, async (signal) => {
        story.push(`${name} begins`);
        await until(() => signal.aborted);
        story.push(`${name} ends`);
      });
      return () => {
        stop.abort();
        return done;
      };
    };
    const stopFirst = take('first');
    await until(() => story.length === 1);
    const stopSecond = take('second');
    await open(place);
    await stopFirst();
    await until(() => story.length === 3);
    await stopSecond();
    expect(story).toEqual(['first begins', 'first ends', 'second begins', 'second ends']);
  });
});

if (POSTGRES_URL) {
  test('on PostgreSQL a transaction holds up only those that name one of its locks', async () => {
    const store = await open(await newPlace('postgres'));
    const done: string[] = [];
    const add = (id: string, locks: string[], before = async () => {}) =>
      store.atomically(locks, async ({ followUps }) => {
        await before();
        await followUps.add(plan(id));
        done.push(id);
      });
    let release: (() => void) | undefined;
    const slow = add('slow', ['a', 'b'], () => new Promise((resolve) => (release = resolve)));
    await until(() => release);
    const held = add('held', ['c', 'b']);
    await until(async () => (await sql`select 1 from pg_locks where not granted`.execute(store.db)).rows.length);
    await add('free', ['d']);
    release!();
    await Promise.all([slow, held]);
    expect(done).toEqual(['free', 'slow', 'held']);
  });

  test('a SQLite store moves to PostgreSQL whole and goes on from there, but never into a used database', async () => {
    const [sqlite, postgres] = [await open(await newPlace('sqlite')), await open(await newPlace('postgres'))];
    await sqlite.atomically([], async ({ followUps }) => {
      for (let index = 0; index < 450; index++) await followUps.add(plan(`fu_${index}`));
    });
    await sqlite.messages.addOutgoing('m', 'local:main', { kind: 'reply', text: 'kept' }, true);
    expect(await copyStore(sqlite, postgres)).toMatchObject({ follow_ups: 450, messages: 1, jobs: 0 });
    expect(await postgres.followUps.list({ limit: 500 })).toEqual(await sqlite.followUps.list({ limit: 500 }));
    await postgres.followUps.add(plan('next'));
    expect((await postgres.followUps.get('next')).seq).toBe(451);
    await expect(copyStore(sqlite, postgres)).rejects.toThrow('Nothing was changed');
  });
}
