// A receiver that holds a connection open. The service's own history is what makes it lose nothing: at each connection
// it reads on from its stored place, and that place moves only past what Belfry has taken.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../domain/errors';
import type { ReceiverStatus } from '../../domain/status/status';
import { HOUR, MINUTE, SECOND } from '../../domain/time/duration';
import { type ChannelState, type Host, type Inbox, type Receiver, SendError } from '../adapter';
import { throttle } from './hearing';

const MAX_BACKOFF_MS = 30 * SECOND;
const MAX_WORK_BACKOFF_MS = 5 * SECOND;
/** Services lock an account after many bad logins. A corrected setting does not wait for this. */
const AFTER_A_REFUSAL_MS = 5 * MINUTE;

export interface Connection {
  /** Aborts when the connection is to end. */
  signal: AbortSignal;
  /** Resolves at that moment. */
  ended: Promise<unknown>;
  state: ChannelState;
  /** To be called once it receives. */
  ready(username: string): void;
  /** Says that it does not receive for now, though its library keeps trying. */
  falter(error: unknown): void;
  /** Ends it, with the cause if it failed. Another is made. */
  end(error?: unknown): void;
  /** Does the work after all that was handed in before it, and tries it again until it succeeds. */
  inOrder(work: () => Promise<unknown>): void;
  /** The same for work that must not wait its turn, such as a tap. */
  atOnce(work: () => Promise<unknown>): void;
}

interface Options {
  label: string;
  host: Host;
  inbox: Inbox;
  /** Gives a failure its cause and fix. */
  explain(error: unknown): SendError;
}

const backoffMs = (failures: number, maxMs: number): number => Math.min(250 * 2 ** failures, maxMs);

/** `connect` returns when its connection is over. No failure ends `run`: those show in `status` and the log. */
export function reconnecting(
  { label, host: { state }, inbox: { log }, explain }: Options,
  connect: (connection: Connection) => Promise<void>,
): Receiver {
  let status: ReceiverStatus = { state: 'standby' };
  /** Why the work at the head of the line does not succeed. */
  let holdUp: string | undefined;
  const mayWarn = throttle<string>(HOUR, 100);
  function warn(error: string): void {
    if (mayWarn(error.replace(/\d+/g, ''))) log.warn({ error }, `${label} is failing; Belfry keeps trying`);
  }

  function fail({ message }: SendError): void {
    status = { ...status, state: 'failing', error: message };
    warn(message);
  }

  async function persist(work: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        await work();
        break;
      } catch (error) {
        if (signal.aborted) break;
        holdUp = messageOf(error);
        warn(holdUp);
        const askedMs = (error instanceof SendError && error.retry.afterMs) || 0;
        await sleep(Math.max(askedMs, backoffMs(failures, MAX_WORK_BACKOFF_MS)), undefined, { signal }).catch(() => {});
      }
    }
    holdUp = undefined;
  }

  /** Rejects with what ended the connection, if that was a failure. */
  async function connectOnce(outer: AbortSignal, kept: ChannelState): Promise<void> {
    const ending = new AbortController();
    const { signal } = ending;
    const stop = (): void => ending.abort();
    let failure: unknown;
    let line = Promise.resolve();
    outer.addEventListener('abort', stop);
    try {
      await connect({
        signal,
        ended: once(signal, 'abort'),
        state: kept,
        ready(username) {
          if (status.state !== 'on') log.info({ username }, `Receiving ${label} messages`);
          status = { state: 'on', username };
        },
        falter: (error) => signal.aborted || fail(explain(error)),
        end(error) {
          if (!signal.aborted) failure = error;
          stop();
        },
        inOrder(work) {
          line = line.then(() => persist(work, signal));
        },
        // What was confirmed to the service must not end with its connection.
        atOnce: (work) => void persist(work, outer),
      });
    } finally {
      stop();
      outer.removeEventListener('abort', stop);
    }
    if (failure) throw failure;
  }

  return {
    async run(signal): Promise<void> {
      if (!state) throw new Error(`${label} can receive only in a running Belfry.`);
      status = { state: 'starting' };
      for (let failures = 0; !signal.aborted; failures++) {
        const startedAt = performance.now();
        const failure = await connectOnce(signal, state).catch(explain);
        if (signal.aborted) break;
        if (performance.now() - startedAt > MINUTE) failures = 0;
        if (failure) fail(failure);
        const askedMs = failure?.retry.needsOwner ? AFTER_A_REFUSAL_MS : (failure?.retry.afterMs ?? 0);
        await sleep(Math.max(askedMs, backoffMs(failures, MAX_BACKOFF_MS)), undefined, { signal }).catch(() => {});
      }
      status = { state: 'standby' };
    },
    status: () => (holdUp ? { ...status, state: 'failing', error: holdUp } : status),
  };
}

/** The value under a key, which is `fresh` from the first time that it is asked for. */
export async function keptOr(state: ChannelState, key: string, fresh: string): Promise<string> {
  const kept = await state.get(key);
  if (kept === undefined) await state.set(key, fresh);
  return kept ?? fresh;
}

/**
 * Runs work once for each of the last thousand keys, as a message may come both live and from the history. It rejects
 * for a connection that has ended, whose page of history may still arrive: the next one, perhaps elsewhere, reads on.
 */
export function onceEach(): (connection: Connection, key: string, work: () => Promise<unknown>) => Promise<void> {
  const done = new Set<string>();
  return async ({ signal }, key, work) => {
    signal.throwIfAborted();
    if (done.has(key)) return;
    await work();
    done.add(key);
    const [oldest = key] = done;
    if (done.size > 1000) done.delete(oldest);
  };
}
