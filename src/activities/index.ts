import { Context } from '@temporalio/activity';
import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import { BelfryError, isRefusal, messageOf } from '../domain/errors';
import { isMissingRecord, isOutage, MISSING_RECORD } from '../store/errors';
import { a2aVerbs } from './a2a';
import { turnVerbs } from './agent';
import { backgroundVerbs } from './background';
import { chatVerbs } from './chats';
import { deliveryVerbs } from './deliveries';
import type { Deps } from './deps';
import { followUpVerbs } from './follow-ups';
import { goalVerbs } from './goals';
import { heartbeatVerbs } from './heartbeats';
import { jobVerbs } from './jobs';
import { reviewVerbs } from './memory';
import { voiceVerbs } from './voice';

/** Each subject groups its verbs by the proxy that may call them: see workflows/lib/proxies.ts. */
const SUBJECTS = {
  turn: turnVerbs,
  a2a: a2aVerbs,
  background: backgroundVerbs,
  chat: chatVerbs,
  delivery: deliveryVerbs,
  followUp: followUpVerbs,
  goal: goalVerbs,
  heartbeat: heartbeatVerbs,
  job: jobVerbs,
  review: reviewVerbs,
  voice: voiceVerbs,
};

type Verb = (deps: Deps, input: never) => Promise<unknown>;
type Subjects = typeof SUBJECTS;
type Bound<Verbs> = {
  [Name in keyof Verbs]: Verbs[Name] extends (deps: Deps, input: infer Input) => infer Result
    ? (input: Input) => Result
    : never;
};
/** Parameters are contravariant, so inferring one from a union of functions gives the intersection. */
type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The activities in one group, of one subject or of all. */
export type Activities<Group extends string, Subject extends keyof Subjects = keyof Subjects> = Bound<
  Merged<Extract<Subjects[Subject], Record<Group, unknown>>[Group]>
>;

export function createActivities(deps: Deps): Record<string, (input: never) => Promise<unknown>> {
  const groups = Object.values(SUBJECTS).flatMap((subject) => Object.values<Record<string, Verb>>(subject));
  const bind = (verb: Verb) => (input: never) =>
    verb(deps, input).catch((error: unknown) => Promise.reject(forHistory(deps, error)));
  return Object.fromEntries(groups.flatMap(Object.entries).map(([name, verb]) => [name, bind(verb)]));
}

/** An error that is neither an outage nor a refusal is most likely a bug, or a record that is not as it should be. */
const TRIES_OF_THE_UNEXPECTED = 5;

/** Only an outage is waited out, and no failure takes a key into a history. */
function forHistory({ log, redact }: Deps, error: unknown): TemporalFailure {
  if (error instanceof TemporalFailure) return error;
  if (isMissingRecord(error)) return ApplicationFailure.nonRetryable(MISSING_RECORD, 'not_found');
  const message = redact(messageOf(error));
  if (isRefusal(error)) return ApplicationFailure.nonRetryable(message, error.code);
  if (isOutage(error) || error instanceof BelfryError || countUnexpected() < TRIES_OF_THE_UNEXPECTED) {
    log.warn({ error }, 'An activity failed, and will be tried again');
    return ApplicationFailure.retryable(message);
  }
  log.error({ error }, 'An activity failed for good');
  return ApplicationFailure.nonRetryable(
    `Something went wrong inside Belfry (${message}). Run: belfry logs`,
    'internal',
  );
}

/** Temporal's attempt count includes every deferral, so activities that heartbeat keep a count of their own. */
function countUnexpected(): number {
  const { info, heartbeat } = Context.current();
  if (!info.heartbeatTimeoutMs) return info.attempt;
  const unexpected = (info.heartbeatDetails?.unexpected ?? 0) + 1;
  heartbeat({ ...info.heartbeatDetails, unexpected });
  return unexpected;
}
