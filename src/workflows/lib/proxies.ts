import {
  type ActivityOptions,
  patched,
  proxyActivities,
  proxyLocalActivities,
  type RetryPolicy,
} from '@temporalio/workflow';
import type { Activities } from '../../activities';

/** About a day of trying: bounded by attempts, since a bound in time would be used up by downtime. */
const THROUGH_AN_OUTAGE: RetryPolicy = { initialInterval: '500ms', maximumInterval: '30s', maximumAttempts: 3000 };

const WEEK_OF_SENDS = 20_000;

/** Missed heartbeats are how Temporal learns, within seconds, that a worker was killed. */
const HEARTBEAT_TIMEOUT = '4s';

/** Quick reads and writes of the store, as local activities: no round trip to the server. */
const local = <Verbs>(): Verbs =>
  proxyLocalActivities({
    startToCloseTimeout: '30s',
    retry: THROUGH_AN_OUTAGE,
    // Every wait before a retry is a timer. Otherwise it would keep the workflow task, and its slot on the worker.
    localRetryThreshold: '1ms',
  }) as Verbs;

export const turnStore: Activities<'local', 'turn'> = local();
export const a2aStore: Activities<'local', 'a2a'> = local();
export const backgroundStore: Activities<'local', 'background'> = local();
export const chatStore: Activities<'local', 'chat'> = local();
export const deliveryStore: Activities<'local', 'delivery'> = local();
export const followUpStore: Activities<'local', 'followUp'> = local();
export const goalStore: Activities<'local', 'goal'> = local();
export const heartbeatStore: Activities<'local', 'heartbeat'> = local();
export const jobStore: Activities<'local', 'job'> = local();
export const reviewStore: Activities<'local', 'review'> = local();

/**
 * A call to Temporal, or a write that an update asked for. A local activity runs before its workflow task is stored,
 * so after a crash either could have happened without the workflow knowing.
 */
export const quick = (summary: string): Activities<'quick'> =>
  proxyActivities<Activities<'quick'>>({ summary, startToCloseTimeout: '5s', retry: THROUGH_AN_OUTAGE });

/** For the two requests to other workflows that Belfry 0.1.0 made from local activities. */
export const requests = (summary: string): Pick<Activities<'quick'>, 'requestPlace' | 'requestTurn'> =>
  patched('ordinary-requests') ? quick(summary) : local();

export const sending = (summary: string, taskQueue?: string): Activities<'sends'> =>
  proxyActivities<Activities<'sends'>>({
    summary,
    taskQueue,
    startToCloseTimeout: '30m',
    heartbeatTimeout: HEARTBEAT_TIMEOUT,
    cancellationType: 'TRY_CANCEL',
    retry: { ...THROUGH_AN_OUTAGE, maximumAttempts: WEEK_OF_SENDS },
  });

/** Waits, by being tried again, until a model may be called. Its retries add nothing to the history, and it gives up by itself. */
export const parking = proxyActivities<Activities<'waits'>>({
  summary: 'Wait for the model',
  startToCloseTimeout: '10s',
  retry: { initialInterval: '1s', maximumInterval: '1m' },
});

/** Waits for a command in the same way, a few seconds at each try. The command has a deadline of its own. */
export const watching = (taskQueue: string): Activities<'watches'> =>
  proxyActivities<Activities<'watches'>>({
    summary: 'Wait for the command',
    taskQueue,
    startToCloseTimeout: '10s',
    retry: { initialInterval: '1s', maximumInterval: '1s' },
  });

const stepOptions = (summary: string, timeLeftMs: number, maximumAttempts: number): ActivityOptions => ({
  summary,
  startToCloseTimeout: Math.max(0, timeLeftMs) + 60_000,
  heartbeatTimeout: HEARTBEAT_TIMEOUT,
  cancellationType: 'TRY_CANCEL',
  retry: { initialInterval: '1s', maximumInterval: '30s', maximumAttempts },
});

/** A tool call or script. Each keeps its own deadline and gives up by itself; these bounds are for crashes. */
export const step = (summary: string, timeLeftMs: number, taskQueue?: string): Activities<'steps'> =>
  proxyActivities<Activities<'steps'>>({ ...stepOptions(summary, timeLeftMs, 20), taskQueue });

/** A model call of a turn. It comes back as a retry while the model's queue is long, so it counts its crashes itself. */
export const modelStep = (summary: string, timeLeftMs: number): Activities<'modelSteps'> =>
  proxyActivities<Activities<'modelSteps'>>(stepOptions(summary, timeLeftMs, 3000));

/** Somebody is waiting to hear it, so it is tried again quickly, and not for long. */
export const speaking = (summary: string, taskQueue?: string): Activities<'steps', 'voice'> =>
  proxyActivities<Activities<'steps', 'voice'>>({
    summary,
    taskQueue,
    scheduleToCloseTimeout: '150s',
    heartbeatTimeout: HEARTBEAT_TIMEOUT,
    retry: { initialInterval: '200ms', maximumAttempts: 3 },
  });

/** For about three days. */
export const pushing = proxyActivities<Activities<'pushes'>>({
  ...stepOptions('Notify the caller', 0, 0),
  retry: { initialInterval: '1s', maximumInterval: '10m', maximumAttempts: 450 },
});

/** Asks another agent how far it is, by being tried again. The call has a deadline of its own. */
export const polling = proxyActivities<Activities<'polls'>>({
  ...stepOptions('Wait for the other agent', 600_000, 0),
  retry: { initialInterval: '1s', maximumInterval: '1m' },
});
