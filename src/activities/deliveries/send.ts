import { isChat, isLocalChat } from '../../domain/chats/chat-address';
import type { DeliveryOrder } from '../../domain/deliveries/delivery';
import { invalid } from '../../domain/errors';
import { deriveId } from '../../domain/ids';
import type { StoredDelivery } from '../../store/deliveries';
import { isOutage } from '../../store/errors';
import { attempt } from '../attempt';
import type { Deps } from '../deps';
import { finalContent } from './final-content';
import { transmit } from './transmit';
import { announceDelivery } from './webhooks';

/** One try at whatever part of a delivery is not out yet. Gives the events that tell of its arrival. */
export function send(deps: Deps, { id }: { id: string }): Promise<DeliveryOrder[]> {
  return attempt(async ({ signal }) => {
    const { deliveries } = deps.store;
    const stored = await deliveries.get(id);
    if (stored.status === 'delivered') return announceDelivery(deps, stored, null);
    if (stored.status === 'failed') throw invalid(stored.error ?? 'It has failed before.');
    const delivery = { ...stored, content: await finalContent(deps, stored) };
    const { target, content } = delivery;
    await recordNotice(deps, delivery);
    const receipts = isLocalChat(target) ? [id] : await transmit(deps, delivery, signal);
    await deps.store.atomically(async (store) => {
      if (isChat(target) && !content.replaces)
        await store.messages.addOutgoing(id, target, content, !isLocalChat(target));
      if (isLocalChat(target)) await store.deliveries.saveReceipts(id, receipts);
      await store.deliveries.markDelivered(id);
      if (content.kind === 'reminder' && isChat(target)) await noteArrival(store, stored);
    });
    return announceDelivery(deps, delivery, null);
  });
}

/** A reminder that was marked late on an earlier try no longer carries its time. */
async function noteArrival(store: Deps['store'], { content, late, source }: StoredDelivery): Promise<void> {
  const dueAt = late ? (await store.followUps.find(source))?.due_at : content.due_at;
  if (dueAt) await store.totals.noteLateness('reminder', dueAt);
}

/** Before the text is sent, so that a quick reply finds it. An outage is waited out: it would hold up the receipt too. */
async function recordNotice({ store, log }: Deps, { id, target, content: { notice } }: StoredDelivery): Promise<void> {
  if (!notice || notice.held) return;
  await store.notices
    .add({ id: deriveId('notice', id), chat: target, about: notice.about, text: notice.text, state: 'ready' })
    .catch((error: unknown) => {
      if (isOutage(error)) throw error;
      log.warn({ error, delivery: id }, 'Could not record a notice');
    });
}
