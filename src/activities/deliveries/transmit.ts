import { ApplicationFailure, Context } from '@temporalio/activity';
import { type Progress, SendError } from '../../channels/adapter';
import type { Channel } from '../../channels/channel';
import { channelOf } from '../../channels/registry';
import { MAIN_CHAT } from '../../domain/chats/chat-address';
import { buttonsOf, isSnoozed } from '../../domain/deliveries/question';
import { messageOf } from '../../domain/errors';
import { joined } from '../../domain/text';
import { DAY } from '../../domain/time/duration';
import { localDay } from '../../domain/time/zone';
import type { Sound } from '../../lib/files/sound';
import { alert, tellOnce } from '../../services/deliveries/deliveries';
import { adapterOf } from '../../services/deliveries/hosts';
import { copyTargets, noSuchTarget, whyUnreachable } from '../../services/deliveries/targets';
import type { StoredDelivery } from '../../store/deliveries/deliveries';
import { isStoreError } from '../../store/errors';
import type { Deps } from '../deps';
import { untilStored } from '../lib/attempt';
import { divertsAt } from './divert';
import { outgoing } from './outgoing';

const FIRST_RETRY_MS = 500;
export const MAX_RETRY_MS = 30_000;
const JITTER = 0.1;
const UNANSWERED = 'send-unanswered';

/** Whether a failure of `transmit` leaves it open that the message is in its chat. */
export const mayHaveArrived = (error: unknown): boolean =>
  error instanceof ApplicationFailure && error.type === UNANSWERED;

/** Whether it is the channel that failed, and not the store. */
export const isSendFailure = (error: unknown): error is ApplicationFailure =>
  error instanceof ApplicationFailure && (error.type === UNANSWERED || error.type === 'send');

/** Sends the parts that are not out yet, and gives the receipts of all. A failure says when to try again, if at all. */
export function transmit(deps: Deps, delivery: StoredDelivery, signal: AbortSignal, sound?: Sound): Promise<string[]> {
  return tryChannel(deps, delivery, signal, sound).catch((error: unknown) => explain(deps, delivery, error));
}

async function tryChannel(deps: Deps, delivery: StoredDelivery, signal: AbortSignal, sound?: Sound): Promise<string[]> {
  const { config, store } = deps;
  const { id, target, content } = delivery;
  const channel = channelOf(target);
  if (!channel) throw new SendError(whyUnreachable(config, target) ?? noSuchTarget(target), { final: true });
  const problem = whyUnreachable(config, target);
  if (problem && channel.isGone?.(target)) throw new SendError(problem, { final: true });
  // Not final: the owner may yet mend the settings.
  if (problem) throw new SendError(problem, { final: false, needsOwner: channel.kind !== 'event' });

  const adapter = await adapterOf(deps, channel);
  // Whatever else an adapter throws is also masked, shown on the delivery, and tried again.
  const failed = (error: unknown): never => {
    if (error instanceof SendError || isStoreError(error)) throw error;
    throw new SendError(`Could not send to ${target}: ${messageOf(error)}`, { final: false });
  };
  const receipts = [...delivery.message_ids];
  if (content.replaces) {
    const original = await store.deliveries.get(content.replaces);
    const receipt = original.message_ids.at(-1);
    // Read now, so that the last of two edits is right whichever goes first.
    const question = (await store.questions.find(original.content.prompt ?? ''))?.question;
    const buttons = question && isSnoozed(question) ? buttonsOf(question) : undefined;
    if (receipt) await adapter.edit?.(target, receipt, content.text, buttons).catch(failed);
    return receipts;
  }
  const progress: Progress = {
    receipts: delivery.message_ids,
    wasTried: async () => !(await store.attempts.isFirst(`send/${id}`)),
    async record(receipt) {
      receipts.push(receipt);
      // In the app, nothing is out until the message is stored, and the receipt is stored with it.
      if (!channel.inApp) await untilStored(signal, () => store.deliveries.saveReceipts(id, receipts));
    },
  };
  const message = await outgoing(deps, channel, delivery);
  const voice = sound && { name: `voice.${sound.format}`, bytes: sound.bytes };
  await adapter.send(voice ? { ...message, text: '', voice } : message, progress).catch(failed);
  return receipts;
}

async function explain(deps: Deps, delivery: StoredDelivery, error: unknown): Promise<never> {
  const { id, target, error: earlier } = delivery;
  if (!(error instanceof SendError)) throw error;
  const message = deps.redact(error.message);
  const { final, delayMs } = nextTry(channelOf(target), error, Context.current().info.attempt);
  if (!final && message !== earlier) deps.log.warn({ delivery: id, target, reason: message }, 'A delivery is held up');
  // Even if this note cannot be stored, the wait that the channel asked for must be kept.
  const retryAt = new Date(Date.now() + delayMs).toISOString();
  await deps.store.deliveries.noteError(id, message, retryAt, error.retry.mayHaveArrived).catch(() => {});
  if (error.retry.needsOwner) await tellOfRefusal(deps, target, message).catch(() => {});
  const type = error.retry.mayHaveArrived ? UNANSWERED : 'send';
  // Temporal's timer for the retry is also the one for `reach.after`.
  const nextRetryDelay = Math.min(delayMs, Math.max(FIRST_RETRY_MS, divertsAt(deps, delivery) - Date.now()));
  throw ApplicationFailure.create({ message, type, nonRetryable: final, nextRetryDelay });
}

type NextTry = { final: boolean; delayMs: number };

function nextTry(channel: Channel | undefined, { retry }: SendError, tries: number): NextTry {
  const { final, afterMs = 0 } = retry;
  if (!channel?.retryDelaysMs)
    return { final, delayMs: afterMs || Math.min(FIRST_RETRY_MS * 2 ** (tries - 1), MAX_RETRY_MS) };
  const plannedMs = channel.retryDelaysMs[tries - 1];
  if (final || !plannedMs) return { final: true, delayMs: FIRST_RETRY_MS };
  return { final, delayMs: Math.max(Math.round(plannedMs * (1 + JITTER * Math.random())), Math.min(afterMs, DAY)) };
}

/** Once a day for a channel, and in the places that do not depend on it. */
async function tellOfRefusal(deps: Deps, target: string, reason: string): Promise<void> {
  const { settings } = deps.config;
  const id = `refused.${channelOf(target)?.scheme}.${localDay(Date.now(), settings.timezone)}`;
  const text = joined(reason, 'Messages are waiting, for up to 7 days, and go out once that is mended.');
  const content = alert('Messages are waiting', text);
  for (const place of [MAIN_CHAT, ...copyTargets(settings)])
    await tellOnce(deps, { id: `${id}.${place}`, source: id, target: place, content });
}
