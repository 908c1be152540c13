import { randomUUID } from 'node:crypto';
import { ApplicationFailure } from '@temporalio/activity';
import { contextBytes } from '../../domain/agent/compaction';
import { isScheduled, isSession, NO_MODEL, rootKind, type Turn } from '../../domain/agent/turn';
import { conflict } from '../../domain/errors';
import type { ModelSettings } from '../../domain/models/model';
import { modelsFor } from '../../domain/models/model-choice';
import { BRIEF_MS, type Hold, isOutageKind, routeOf } from '../../domain/models/outage';
import { resolveEffort } from '../../domain/models/reasoning';
import { durationMs } from '../../domain/time/duration';
import { localDay } from '../../domain/time/zone';
import { abilitiesOf, windowOf } from '../../models/abilities';
import { complete, type ModelReply, type ModelRequest, type Payment } from '../../models/complete';
import { ModelError } from '../../models/model-error';
import type { ModelCall } from '../../store/tables';
import type { Deps } from '../deps';
import { type Attempt, countFailure, untilStored } from '../lib/attempt';
import { assertWithinBudget } from './budget';
import { withAccess } from './model-access';

export interface ModelQuery
  extends Pick<ModelRequest, 'model' | 'system' | 'messages' | 'tools' | 'onText' | 'mayBeEmpty' | 'meansCall'> {
  /** Under which its usage is stored. */
  key: string;
  turn: Turn;
  timeLeftMs: number;
  /** Called when its wait in the queue is over. */
  onAdmitted?: () => void;
}

export function modelAt({ config }: Deps, turn: Turn, index: number): ModelSettings {
  const model = modelsFor(config.settings, turn.rights)[index];
  if (!model) throw ApplicationFailure.nonRetryable(NO_MODEL, 'model');
  return model;
}

/** About how many bytes of text fit the model's window. */
export async function contextOf({ config }: Deps, model: ModelSettings): Promise<number> {
  return contextBytes(windowOf(model, await abilitiesOf(model, config.variables), config.settings));
}

export function outOfTime(turn: Turn): ApplicationFailure {
  const kind = rootKind(turn);
  const setting =
    kind === 'run' ? "the job's timeout" : isScheduled({ kind }) ? 'follow_ups.timeout' : 'agent.turn_timeout';
  return ApplicationFailure.nonRetryable(`It timed out. Ask for less at once, or raise ${setting}.`, 'timeout');
}

/** Every model call of an activity goes through here: budgets are checked before it, and it is counted whatever comes of it. */
export async function askModel(deps: Deps, query: ModelQuery, progress: Attempt): Promise<ModelReply> {
  const { turn, model } = query;
  if (query.timeLeftMs <= progress.spentMs()) throw outOfTime(turn);
  try {
    return await withAccess(deps, query, progress, () => askNow(deps, query, progress));
  } catch (error) {
    if (!(error instanceof ModelError) || error.kind === 'overflow' || error.kind === 'blind') throw error;
    throw retryOrFallBack(deps, error, isOutageKind(error.kind) ? routeOf(model) : undefined);
  }
}

async function askNow(
  deps: Deps,
  { key, turn, timeLeftMs, onAdmitted, ...request }: ModelQuery,
  progress: Attempt,
): Promise<ModelReply> {
  const { signal, spentMs } = progress;
  const { settings, variables } = deps.config;
  const { provider, name } = request.model;
  // All three may have changed while it stood in the queue.
  await progress.assertCurrent(deps);
  if (isSession(turn) && (await deps.store.turns.get(turn.id)).status !== 'running')
    throw conflict('This turn has already ended.');
  await assertWithinBudget(deps, turn);
  onAdmitted?.();
  const leftMs = Math.max(1, timeLeftMs - spentMs());
  const ownSource = rootKind(turn) === 'run' ? 'job' : 'chat';
  const { effort, source } = resolveEffort({
    own: turn.rights.reasoning_effort,
    ownSource,
    model: name,
    agent: settings.agent,
  });
  const requestMs = durationMs(settings.agent.request_timeout);
  const startedAt = performance.now();
  const timeoutMs = Math.min(leftMs, requestMs);
  const payments: Payment[] = [];
  const onPaid = (payment: Payment): void => void payments.push(payment);
  try {
    return await complete({ ...request, variables, effort, signal, timeoutMs, onPaid });
  } catch (error) {
    const isOutOfTime = leftMs <= requestMs && performance.now() - startedAt >= leftMs - 50;
    throw error instanceof ModelError && isOutOfTime ? outOfTime(turn) : error;
  } finally {
    for (const { tokens, estimated, effort: sent } of payments) {
      const how = { reasoning_effort: sent, reasoning_source: sent && source, estimated_calls: Number(estimated) };
      await untilStored(signal, () => countCall(deps, turn, { key, provider, model: name, ...how, ...tokens }));
    }
  }
}

/** One message in and one text out, with no tools. Of the model's errors, only an overflow is left to the caller. */
export async function askForText(
  deps: Deps,
  { content, ...query }: Omit<ModelQuery, 'messages' | 'tools'> & { content: string },
  progress: Attempt,
): Promise<string> {
  const { message } = await askModel(deps, { ...query, messages: [{ role: 'user', content }], tools: [] }, progress);
  return message.content;
}

export function countCall(
  { store, config }: Deps,
  { id: turn, kind, chat, source, job_id, rights }: Turn,
  call: Omit<ModelCall, keyof Turn | 'turn' | 'at' | 'day'>,
): Promise<void> {
  const when = { at: new Date().toISOString(), day: localDay(Date.now(), config.settings.timezone) };
  return store.atomically([], ({ modelCalls }) =>
    modelCalls.add({ id: randomUUID(), turn, kind, chat, source, job_id, member: rights.member, ...when, ...call }),
  );
}

/** A final failure of type `model` sends the workflow on to the next model. With `route`, it can also be waited out. */
export function retryOrFallBack(
  { config, redact }: Deps,
  { kind, message, retryAfterMs }: ModelError,
  route?: string,
): ApplicationFailure {
  const mayPass = kind === 'rate-limit' || kind === 'down' || kind === 'transient';
  const spent = countFailure() >= config.settings.agent.request_attempts;
  const nonRetryable = !mayPass || spent || (retryAfterMs ?? 0) > BRIEF_MS;
  return ApplicationFailure.create({
    message: redact(message),
    type: 'model',
    nonRetryable,
    details: route ? [{ reason: redact(message), routes: [route] } satisfies Hold] : undefined,
    nextRetryDelay: retryAfterMs || undefined,
  });
}

/** For a `catch` where there is no conversation to compact, so that an overflow fails like any other error. */
export const failOver =
  (deps: Deps) =>
  (error: unknown): never => {
    throw error instanceof ModelError ? retryOrFallBack(deps, error) : error;
  };
