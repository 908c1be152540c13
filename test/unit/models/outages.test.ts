import { MockActivityEnvironment } from '@temporalio/testing';
import { DefaultLogger } from '@temporalio/worker';
import { askModel } from '../../../src/activities/agent/ask-model';
import { ModelQueue, queueOf } from '../../../src/activities/agent/model-queue';
import { waitForModel } from '../../../src/activities/agent/parking';
import { prepareHome } from '../../../src/config/home';
import { loadConfig } from '../../../src/config/load-config';
import { whyHeldUp, whyRefused } from '../../../src/domain/jobs/undelivered';
import { isWorthTelling, outageAfter } from '../../../src/domain/models/outage';
import { DAY, HOUR, MINUTE } from '../../../src/domain/time/duration';
import { openStore } from '../../../src/store/open';
import { temporaryHome } from '../home/temporary-home';

function freshConfig() {
  const home = temporaryHome();
  prepareHome(home);
  return loadConfig(home);
}
const failure = (kind: any, retryAfterMs?: number) => ({ route: 'm', kind, reason: 'No.', retryAfterMs });

test('the tries get rarer as an outage lasts, down to one in fifteen minutes, and a later one starts afresh', () => {
  let outage = outageAfter(undefined, failure('down'), 0);
  expect(isWorthTelling(outage)).toBe(false);
  const gaps: number[] = [];
  for (let nowMs = 0; nowMs < DAY; ) {
    gaps.push(Date.parse(outage.retry_at) - nowMs);
    nowMs = Date.parse(outage.retry_at);
    outage = outageAfter(outage, failure('down'), nowMs);
  }
  expect(gaps).toEqual(gaps.toSorted((a, b) => a - b));
  expect([gaps[0], gaps.at(-1), isWorthTelling(outage)]).toEqual([1000, 15 * MINUTE, true]);
  expect(isWorthTelling(outageAfter(outage, failure('down'), 2 * DAY))).toBe(false);
});

test("a provider's Retry-After is kept, up to a day", () => {
  const retryMs = (afterMs: number) => Date.parse(outageAfter(undefined, failure('rate-limit', afterMs), 0).retry_at);
  expect([retryMs(HOUR), retryMs(400 * DAY)]).toEqual([HOUR, DAY]);
});

test('work that has been parked for seven days fails, unless its model is back', async () => {
  const config = freshConfig();
  const store = await openStore(config);
  const outage = outageAfter(undefined, failure('rate-limit', HOUR), Date.now());
  await store.modelOutages.save(outage);
  const parked = { reason: 'No.', routes: ['m'], since: new Date(Date.now() - 7 * DAY - 1000).toISOString() };
  await expect(waitForModel({ config, store } as any, parked)).rejects.toMatchObject({
    nonRetryable: true,
    message: 'It waited for 7 days in vain. No.',
  });
  await store.modelOutages.end(outage);
  await expect(waitForModel({ config, store } as any, parked)).resolves.toBeUndefined();
  await store.close();
});

test('work that is parked already tells of an outage of another kind, once', async () => {
  const config = freshConfig();
  const store = await openStore(config);
  const temporal = { workflow: { start: async () => {} }, withDeadline: (_: number, ask: () => unknown) => ask() };
  const deps: any = { config, store, temporal, log: { warn() {} } };
  const parked = { reason: 'No.', routes: ['m'], since: new Date(Date.now() - HOUR).toISOString() };
  for (const sinceMs of [Date.now() - 1000, Date.now()]) {
    await store.modelOutages.save(outageAfter(undefined, failure('auth', HOUR), sinceMs));
    await expect(new MockActivityEnvironment().run(waitForModel, deps, parked)).rejects.toThrow('No.');
  }
  expect(await store.deliveries.pending()).toMatchObject([{ content: { title: 'Model' } }]);
  await store.close();
});

test("two workers on one store share a model's permits", async () => {
  const config = freshConfig();
  const [one, other] = [0, 1].map(() => new ModelQueue(config, { provider: 'ollama', name: 'm', max_concurrent: 2 }));
  const { signal } = new AbortController();
  const held = [await one.take(signal), await other.take(signal)];
  await expect(other.take(AbortSignal.timeout(500))).rejects.toThrow();
  const waiting = other.take(signal);
  await held[0]!.release('answered');
  const permits = [await waiting, held[1]];
  expect(permits).not.toContain(undefined);
  for (const permit of permits) await permit!.release('answered');
});

test('a rate limit halves the calls that a worker makes at once, and answers raise them again', async () => {
  const queue = new ModelQueue(freshConfig(), { provider: 'ollama', name: 'm', max_concurrent: 4 });
  const take = () => queue.take(new AbortController().signal);
  async function expectRoomFor(calls: number) {
    const permits = await Promise.all(Array.from({ length: calls }, take));
    expect(permits).not.toContain(undefined);
    await expect(queue.take(AbortSignal.timeout(300))).rejects.toThrow();
    for (const permit of permits) await permit!.release('failed');
  }
  await queue.pass().release('rate-limited');
  await expectRoomFor(2);
  for (let answers = 0; answers < 6; answers++) await queue.pass().release('answered');
  await expectRoomFor(4);
});

test('a job stops paying only when none of its targets gets its results', () => {
  const to = (status: any, error: string | null = 'No.') => ({ target: 'telegram:1', status, error });
  const runs = (count: number, ...deliveries: any[]) => Array.from({ length: count }, () => deliveries);
  expect(whyRefused(runs(3, to('failed')))).toContain('No.');
  expect([whyRefused(runs(2, to('failed'))), whyRefused(runs(3, to('failed'), to('delivered')))]).toEqual([
    undefined,
    undefined,
  ]);
  expect(whyHeldUp(runs(10, to('pending')))).toContain('held up');
  expect([whyHeldUp(runs(9, to('pending'))), whyHeldUp(runs(10, to('pending', null)))]).toEqual([undefined, undefined]);
});

test('a call counts as made only once it has left the queue', async () => {
  const config = freshConfig();
  const store = await openStore(config);
  const model = { provider: 'ollama', name: 'm', max_concurrent: 1 } as const;
  const turn = { id: 'fu', kind: 'follow_up', chat: 'local:main', source: 'fu', rights: {} };
  jest.spyOn(store.turns, 'get').mockResolvedValue({ ...turn, status: 'running' } as any);
  const { signal } = new AbortController();
  const progress: any = { signal, spentMs: () => 0, idle: (wait: unknown) => wait, assertCurrent() {} };
  const onAdmitted = jest.fn(() => {
    throw new Error('Far enough.');
  });
  const held = await queueOf(config, model).take(signal);
  const query: any = { key: 'fu/0', turn, model, timeLeftMs: MINUTE, onAdmitted };
  const asked = new MockActivityEnvironment(undefined, { logger: new DefaultLogger('ERROR') }).run(() =>
    askModel({ config, store } as any, query, progress),
  );
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(onAdmitted).not.toHaveBeenCalled();
  await held!.release('answered');
  await expect(asked).rejects.toThrow('Far enough.');
  await store.close();
});
