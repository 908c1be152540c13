import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { fixture } from '../releases/recording';
import { historiesOf, type Recorded, releasedSurface, versions } from '../releases/release';
import { fieldsOf, surface } from '../releases/surface';

const goneFrom = (now: string[], released: string[]) => {
  const kept = new Set(now);
  return released.filter((fact) => !kept.has(fact));
};

const decode = (payload: any) => JSON.parse(Buffer.from(payload.data, 'base64').toString());

/** A local activity leaves only a marker. */
const activitiesIn = ({ history }: Recorded): string[] =>
  history.events.flatMap(
    ({ activityTaskScheduledEventAttributes: scheduled, markerRecordedEventAttributes: marker }) => {
      if (marker?.markerName === 'core_local_activity') return decode(marker.details.data.payloads[0]).activity_type;
      return scheduled?.activityType.name ?? [];
    },
  );

describe.each(versions())('what %s released', (version) => {
  const released = releasedSurface(version);
  const histories = historiesOf(version);

  test('every route, field, setting, command, flag, export, workflow, activity and message is still there', () => {
    expect(goneFrom(surface(), released)).toEqual([]);
  });

  test('the snapshot has facts of every kind', () => {
    expect(released).toEqual(
      expect.arrayContaining([
        'route POST /api/v1/follow-ups body.repeat.every: string',
        'route GET /api/v1/follow-ups query.status = open',
        'route GET /api/v1/jobs 200.items[].name: string',
        'settings.hooks.*.secret_env: string',
        'command belfry follow-up cancel argument 1',
        'command belfry cron create --script VALUE',
        'chat command /remind',
        'export FollowUp',
        'export connect is a value',
        'client.jobs.pause()',
        'workflow followUp',
        'activity send',
        'signal tap',
        'update change',
      ]),
    );
  });

  test('its histories hold every one of its activities', () => {
    const recorded = new Set(histories.flatMap(activitiesIn));
    expect([...recorded].map((name) => `activity ${name}`).sort()).toEqual(
      released.filter((fact) => fact.startsWith('activity ')),
    );
  });

  test.each<[string, (...input: any[]) => unknown]>([
    ['chat', ({ inbox }) => inbox.waiting.length > 1],
    ['followUp', (_, progress) => progress.sends > 0],
    ['job', ({ runs }) => runs.length > 1],
    ['runLimit', ({ waiting, holders }) => waiting.length > 0 && Object.keys(holders).length > 0],
    ['heartbeat', ({ chat }) => chat],
    ['goal', ({ chat }) => chat],
    ['pruning', () => true],
  ])('its histories hold a %s that continues as new, and the run that takes over its state', (type, carries) => {
    const starts = histories
      .filter((each) => each.type === type)
      .map(({ history: { events } }) => ({
        start: events[0].workflowExecutionStartedEventAttributes,
        next: events.at(-1).workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId,
      }));
    const successors = starts.filter(({ start }) => starts.some(({ next }) => next === start.originalExecutionRunId));
    expect(successors.some(({ start }) => carries(...(start.input?.payloads ?? []).map(decode)))).toBe(true);
  });
});

test('the next release records what plugins are written against', () => {
  expect(surface()).toEqual(
    expect.arrayContaining([
      'package entry ./plugin',
      'belfry/plugin export definePlugin',
      'belfry/plugin export z',
      'belfry/plugin export Context.storage',
      'belfry/plugin export Tool.toApprove is optional',
      'belfry/plugin/testing export channelContract',
    ]),
  );
});

test('a field that goes, narrows or becomes required is missed, and an addition is not', () => {
  const facts = (shape: z.ZodRawShape) => fieldsOf(z.toJSONSchema(z.object(shape), { io: 'input' }), 'body', 'input');
  const shape = { name: z.string(), mode: z.enum(['a', 'b']), tags: z.array(z.string()).optional() };
  const goneWith = (changed: z.ZodRawShape) => goneFrom(facts(changed), facts(shape));
  expect(goneWith({ ...shape, mode: z.enum(['a', 'b', 'c']), more: z.int().optional() })).toEqual([]);
  expect(goneWith({ mode: shape.mode, tags: shape.tags })).toEqual(['body.name', 'body.name: string']);
  expect(goneWith({ ...shape, mode: z.enum(['a']) })).toEqual(['body.mode = b']);
  expect(goneWith({ ...shape, tags: z.array(z.int()) })).toEqual(['body.tags[]: string', 'body.tags is optional']);
});

test('a fixture that has been recorded is never written again', () => {
  const folder = mkdtempSync(join(tmpdir(), 'belfry-test-'));
  try {
    fixture('work.json', folder)('first');
    expect(() => fixture('work.json', folder)('second')).toThrow(/never changes. Raise the version/);
    expect(readFileSync(join(folder, 'work.json'), 'utf8')).toBe('first');
  } finally {
    rmSync(folder, { recursive: true });
  }
});
