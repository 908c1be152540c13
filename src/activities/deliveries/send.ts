import { isLocalChat } from '../../domain/chats/chat-address';
import { chatOf, type DeliveryOrder } from '../../domain/deliveries/delivery';
import { invalid } from '../../domain/errors';
import { deriveId } from '../../domain/ids';
import type { StoredDelivery } from '../../store/deliveries/deliveries';
import type { NewNotice } from '../../store/deliveries/notices';
import { isOutage } from '../../store/errors';
import type { Deps } from '../deps';
import { attemptAt } from '../lib/attempt';
import { soundOfNote, voiceNoteFor } from '../voice/voice-notes';
import { divert } from './divert';
import { finalContent } from './final-content';
import { mirror } from './mirrors';
import { offerNotice } from './questions';
import { waitInLine } from './reminder-order';
import { isSendFailure, mayHaveArrived, transmit } from './transmit';
import { announceDelivery } from './webhooks';

const UNCONFIRMED = 'not confirmed, so it may not have arrived';

/** One try at whatever part of a delivery is not out yet. Gives the deliveries that tell of its arrival. */
export function send(deps: Deps, { id }: { id: string }): Promise<DeliveryOrder[]> {
  return attemptAt(`send/${id}`, async (progress) => {
    const { signal } = progress;
    let delivery = await waitInLine(deps, id, signal);
    while (delivery.status === 'pending') {
      await progress.assertCurrent(deps);
      await (delivery.content.spoken ? sendVoiceNote : sendOrDivert)(deps, delivery, signal);
      delivery = await deps.store.deliveries.get(id);
    }
    if (delivery.status === 'failed') throw invalid(delivery.error ?? 'It has failed before.');
    return [
      ...(await mirror(deps, delivery)),
      ...(await voiceNoteFor(deps, delivery)),
      ...(await announceDelivery(deps, delivery, null)),
    ];
  });
}

async function sendVoiceNote(deps: Deps, delivery: StoredDelivery, signal: AbortSignal): Promise<void> {
  await transmit(deps, delivery, signal, await soundOfNote(deps, delivery, signal));
  await deps.store.atomically([delivery.id], async ({ deliveries, uploads }) => {
    await deliveries.markDelivered(delivery.id);
    await uploads.remove(delivery.id);
  });
}

async function sendOrDivert(deps: Deps, stored: StoredDelivery, signal: AbortSignal): Promise<void> {
  const { error: earlier, retry_at } = stored;
  // A channel that has asked for a longer wait is not asked again first.
  const isResting = earlier && Date.parse(retry_at ?? '') > Date.now();
  if (isResting && (await divert(deps, stored, earlier, false))) return;
  const delivery = { ...stored, content: await finalContent(deps, stored) };
  await sendToTarget(deps, delivery, stored, signal).catch(async (error: unknown) => {
    if (!isSendFailure(error) || !(await divert(deps, delivery, error.message, error.nonRetryable ?? false)))
      throw error;
  });
}

async function sendToTarget(
  deps: Deps,
  delivery: StoredDelivery,
  stored: StoredDelivery,
  signal: AbortSignal,
): Promise<void> {
  const { id, target, content } = delivery;
  const chat = chatOf(delivery);
  const receipts = await (isLocalChat(target) ? transmit : transmitNoted)(deps, delivery, signal);
  // Stored before this counts as delivered, so that the question is asked even if this workflow is lost.
  if (content.notice?.held) await offerNotice(deps, { delivery: id });
  const arrive = (notice?: NewNotice): Promise<void> =>
    deps.store.atomically([stored.source], async (store) => {
      if (chat && !content.replaces) await store.messages.addOutgoing(id, chat, content, !isLocalChat(chat));
      if (isLocalChat(target)) await store.deliveries.saveReceipts(id, receipts);
      await store.deliveries.markDelivered(id);
      if (content.kind === 'reminder' && chat) await noteArrival(store, stored);
      if (notice) await store.notices.confirm(notice);
    });
  // PostgreSQL undoes a whole transaction for one statement that fails.
  if (!(await noting(deps, delivery, arrive))) await arrive();
}

/**
 * A quick reply can overtake the receipt, so the notice is there before the text, and says that it is not confirmed.
 * It stays after a try that got no answer, since a cancel may leave no further try to settle it.
 */
async function transmitNoted(deps: Deps, delivery: StoredDelivery, signal: AbortSignal): Promise<string[]> {
  const { notices } = deps.store;
  const addUnconfirmed = (notice: NewNotice): Promise<void> =>
    notices.add({ ...notice, about: `${notice.about} (${UNCONFIRMED})` });
  const isFirstTry = !delivery.error;
  if (isFirstTry) await noting(deps, delivery, addUnconfirmed);
  try {
    return await transmit(deps, delivery, signal);
  } catch (error) {
    if (mayHaveArrived(error)) await noting(deps, delivery, addUnconfirmed).catch(() => {});
    else if (isFirstTry) await noting(deps, delivery, ({ id }) => notices.remove(id)).catch(() => {});
    throw error;
  }
}

/** A reminder that was marked late on an earlier try no longer carries its time. */
async function noteArrival(store: Deps['store'], { content, late, source }: StoredDelivery): Promise<void> {
  const dueAt = late ? (await store.followUps.find(source))?.due_at : content.due_at;
  if (dueAt) await store.totals.noteLateness('reminder', dueAt);
}

/**
 * Gives whether there was a notice and it was written. One that cannot be must not cost the message. An outage is
 * waited out: it would hold up the receipt too.
 */
async function noting(
  { log }: Deps,
  delivery: StoredDelivery,
  write: (notice: NewNotice) => Promise<void>,
): Promise<boolean> {
  const {
    id,
    target,
    content: { notice },
  } = delivery;
  if (!notice || notice.held) return false;
  try {
    await write({
      id: deriveId('notice', id),
      chat: chatOf(delivery) ?? target,
      about: notice.about,
      text: notice.text,
      state: 'ready',
    });
    return true;
  } catch (error) {
    if (isOutage(error)) throw error;
    log.warn({ error, delivery: id }, 'Could not record a notice');
    return false;
  }
}
