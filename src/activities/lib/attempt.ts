import { setTimeout as delay } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { isOutage } from '../../store/errors';
import { type Caller, call } from '../../temporal/calls';

const HEARTBEAT_MS = 500;
/** Half of the heartbeat timeout. After a longer silence, Temporal may have given up on an attempt. */
const SILENCE_MS = 2000;
/** How long work goes on after Temporal has lost sight of it, in case the retry comes to this process. */
const ORPHAN_GRACE_MS = 10_000;

export interface Attempt {
  /** Aborts on /stop and on shutdown. */
  signal: AbortSignal;
  /** Working time of this attempt and those before it. Downtime and a sleeping laptop do not count. */
  spentMs(): number;
  /** Waits for something, and does not count the time. */
  idle<T>(waiting: Promise<T>): Promise<T>;
  /** Before a call that others see. Fails if this worker was frozen, and the work may have gone to another. */
  assertCurrent(caller: Caller): Promise<void>;
}

/** Carried from one attempt to the next, in heartbeats. */
interface Carried {
  countedMs: number;
  failures: number;
  /** Tries that ended because the work had to wait its turn. */
  deferrals: number;
}

class RunningAttempt implements Attempt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private tickedAt = performance.now();
  private orphaned?: NodeJS.Timeout;
  private isIdle = false;
  private isInDoubt = false;
  result?: Promise<unknown>;

  constructor(
    private latest: Context,
    readonly carried: Carried,
  ) {}

  readonly spentMs = (): number =>
    Math.round(
      this.carried.countedMs + (this.isIdle ? 0 : Math.min(performance.now() - this.tickedAt, 4 * HEARTBEAT_MS)),
    );

  async idle<T>(waiting: Promise<T>): Promise<T> {
    this.tick();
    this.isIdle = true;
    try {
      return await waiting;
    } finally {
      this.tick();
      this.isIdle = false;
    }
  }

  async assertCurrent(caller: Caller): Promise<void> {
    this.tick();
    if (!this.isInDoubt) return;
    const { taskToken } = this.latest.info;
    await call(caller, () => caller.temporal.activity.heartbeat(taskToken, { ...this.carried })).catch(() => {
      throw deferral('Temporal did not confirm that this worker still has the step.', HEARTBEAT_MS);
    });
    this.isInDoubt = false;
  }

  private tick(): void {
    if (performance.now() - this.tickedAt > SILENCE_MS) this.isInDoubt = true;
    this.carried.countedMs = this.spentMs();
    this.tickedAt = performance.now();
  }

  /** Reports to Temporal on behalf of one attempt, until the work is done. */
  async follow(context: Context): Promise<unknown> {
    clearTimeout(this.orphaned);
    const report = (): void => {
      this.tick();
      context.heartbeat({ ...this.carried });
    };
    const heartbeat = setInterval(report, HEARTBEAT_MS);
    this.latest = context;
    // A frozen worker's open polls are still answered, so it thaws to attempts that are long over.
    if (Date.now() - context.info.currentAttemptScheduledTimestampMs > SILENCE_MS) this.isInDoubt = true;
    context.cancellationSignal.addEventListener('abort', () => this.onCancel(context));
    try {
      return await this.result;
    } catch (error) {
      report();
      if (!this.signal.aborted) throw error;
      if (context.cancellationDetails?.cancelRequested) throw context.cancellationSignal.reason;
      throw ApplicationFailure.retryable('Belfry stopped in the middle of this step.');
    } finally {
      clearInterval(heartbeat);
      clearTimeout(this.orphaned);
    }
  }

  private onCancel(context: Context): void {
    const { notFound, timedOut } = context.cancellationDetails ?? {};
    if (!notFound && !timedOut) this.controller.abort();
    else if (context === this.latest) {
      this.isInDoubt = true;
      this.orphaned = setTimeout(() => this.controller.abort(), ORPHAN_GRACE_MS);
    }
  }
}

const attempts = new Map<string, RunningAttempt>();

/** The newest attempt at each subject. */
const lastAt = new Map<string, Promise<unknown>>();

const keyOf = ({ info }: Context): string => `${info.workflowExecution?.runId}/${info.activityId}`;

/** Notes a failure of the work itself, and gives how many it has had. Temporal's own count includes every crash. */
export function countFailure(): number {
  const context = Context.current();
  const running = attempts.get(keyOf(context));
  return running ? ++running.carried.failures : context.info.attempt;
}

/** The failure with which work gives up its slot on the worker, to be tried again later. */
export function deferral(why: string, delayMs: number): ApplicationFailure {
  const running = attempts.get(keyOf(Context.current()));
  if (running) running.carried.deferrals++;
  return ApplicationFailure.create({
    message: why,
    type: 'waiting',
    category: 'BENIGN',
    nextRetryDelay: Math.ceil(delayMs),
  });
}

/** How often this activity has been tried, not counting the tries that were deferred. */
export function countTries(): number {
  const context = Context.current();
  return context.info.attempt - (attempts.get(keyOf(context))?.carried.deferrals ?? 0);
}

/**
 * Runs slow work with heartbeats. After a freeze or a restart of the server, Temporal retries an activity that is in
 * fact still going; that retry joins the work instead of doing it a second time.
 */
export function attempt<T>(work: (attempt: Attempt) => Promise<T>): Promise<T> {
  const context = Context.current();
  const key = keyOf(context);
  let running = attempts.get(key);
  if (!running) {
    const carried = { countedMs: 0, failures: 0, deferrals: 0, ...context.info.heartbeatDetails };
    const fresh = new RunningAttempt(context, carried);
    attempts.set(key, fresh);
    fresh.result = untilStored(fresh.signal, () => work(fresh)).finally(() => attempts.delete(key));
    running = fresh;
  }
  return running.follow(context) as Promise<T>;
}

/**
 * For work that must not be done twice at once. A workflow that was lost and started again asks for it through a new
 * activity, while the old one may still be going; the new one waits, and then finds what the old one has stored.
 */
export function attemptAt<T>(subject: string, work: (attempt: Attempt) => Promise<T>): Promise<T> {
  return attempt((own) => {
    const earlier = lastAt.get(subject);
    const next = (): Promise<T> => (own.signal.aborted ? Promise.reject(own.signal.reason) : work(own));
    const result: Promise<T> = (earlier ? own.idle(earlier).then(next, next) : work(own)).finally(() => {
      if (lastAt.get(subject) === result) lastAt.delete(subject);
    });
    lastAt.set(subject, result);
    return result;
  });
}

const PAUSE_MS = 250;

/**
 * Waits out a store that is locked, full or away. A receipt, a reply or a result exists only in this process until it
 * is written, so to fail and let Temporal retry would send, ask or run again.
 */
export async function untilStored<T>(signal: AbortSignal, write: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!isOutage(error) || signal.aborted) throw error;
      await delay(PAUSE_MS);
    }
  }
}
