import { ApplicationFailure } from '@temporalio/activity';
import { type Channel, type Outgoing, SendError } from '../../channels/channel';
import { whyUnreachable } from '../../client/targets';
import { DESKTOP, webhookOf } from '../../domain/deliveries/delivery';
import { buttonsOf } from '../../domain/deliveries/prompt';
import { invalid } from '../../domain/errors';
import { escapeMarkdown, excerpt, joined } from '../../domain/text';
import type { StoredDelivery } from '../../store/deliveries';
import type { Deps } from '../deps';
import { untilStored } from '../until-stored';
import { sendWebhook } from './webhooks';

/** Sends the parts that are not out yet, and gives the receipts of all. A failure says when to try again, if at all. */
export function transmit(deps: Deps, delivery: StoredDelivery, signal: AbortSignal): Promise<string[]> {
  return tryChannel(deps, delivery, signal).catch((error: unknown) => explain(deps, delivery.id, error));
}

async function tryChannel(deps: Deps, delivery: StoredDelivery, signal: AbortSignal): Promise<string[]> {
  const { id, target, content } = delivery;
  const { deliveries, events } = deps.store;
  if (webhookOf(target)) {
    const sent = [await sendWebhook(deps, delivery)];
    await untilStored(signal, () => deliveries.saveReceipts(id, sent));
    return sent;
  }
  const channel = channelFor(deps, target);
  const receipts = [...delivery.message_ids];
  if (content.replaces) {
    const receipt = (await deliveries.get(content.replaces)).message_ids.at(-1);
    if (receipt) await channel.edit?.(target, receipt, content.text);
    return receipts;
  }
  const message = await outgoing(deps, delivery);
  if (target === DESKTOP)
    events.publish({ type: 'notification', id, title: message.title, text: excerpt(message.text, 300) });
  await channel.send(message, {
    receipts: delivery.message_ids,
    async record(receipt) {
      receipts.push(receipt);
      await untilStored(signal, () => deliveries.saveReceipts(id, receipts));
    },
  });
  return receipts;
}

function channelFor({ channels, config }: Deps, target: string): Channel {
  const channel = target === DESKTOP ? channels.desktop : channels.telegram;
  if (!channel) throw invalid(whyUnreachable(config, target) ?? `There is no channel for ${target}.`);
  return channel;
}

async function outgoing({ store }: Deps, { id, target, content }: StoredDelivery): Promise<Outgoing> {
  const { kind, title, plain, files = [] } = content;
  const prompt = content.prompt ? (await store.prompts.find(content.prompt))?.prompt : undefined;
  // A result arrives out of the blue, so it says what it is the result of.
  const heading = kind === 'result' && !plain && target !== DESKTOP && title && `**${escapeMarkdown(title)}**`;
  const text = joined(heading, content.text);
  return {
    id,
    target,
    title: title ?? 'Belfry',
    text,
    format: plain ? 'plain' : 'markdown',
    files,
    buttons: prompt ? buttonsOf(prompt) : [],
  };
}

async function explain({ store, redact }: Deps, id: string, error: unknown): Promise<never> {
  if (!(error instanceof SendError)) throw error;
  const message = redact(error.message);
  // Without the note, Telegram's own wait before the next try still has to be kept.
  await store.deliveries.noteError(id, message).catch(() => {});
  throw ApplicationFailure.create({
    message,
    type: 'send',
    nonRetryable: error.retry.final,
    nextRetryDelay: error.retry.afterMs || undefined,
  });
}
