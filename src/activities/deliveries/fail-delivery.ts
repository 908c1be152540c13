import { MAIN_CHAT } from '../../domain/chats/chat-address';
import { DESKTOP, type DeliveryOrder } from '../../domain/deliveries/delivery';
import { localDay } from '../../domain/time/zone';
import type { StoredDelivery } from '../../store/deliveries';
import type { Deps } from '../deps';
import { announceDelivery } from './webhooks';

/** Gives the events that tell of it. */
export async function failDelivery(
  deps: Deps,
  { id, reason }: { id: string; reason: string },
): Promise<DeliveryOrder[]> {
  const delivery = await deps.store.deliveries.get(id);
  if (delivery.status === 'delivered') return announceDelivery(deps, delivery, null);
  deps.log.warn({ delivery: id, target: delivery.target, reason }, 'A delivery failed');
  await deps.store.deliveries.markFailed(id, reason);
  await keepUndelivered(deps, delivery, reason);
  return announceDelivery(deps, delivery, reason);
}

/** A message that never arrived is kept where the owner will find it. Of a webhook's lost events, one a day is. */
async function keepUndelivered(
  { store, config }: Deps,
  { id, target, content }: StoredDelivery,
  reason: string,
): Promise<void> {
  if (target === DESKTOP || content.kind === 'prompt') return;
  const key =
    content.event && content.kind === 'message' ? `${target}.${localDay(Date.now(), config.settings.timezone)}` : id;
  const text = `This could not be delivered to ${target}: ${reason}\n\n${content.text}`;
  await store.messages.addOutgoing(
    `${key}.undelivered`,
    MAIN_CHAT,
    { kind: 'alert', title: content.title, text, plain: true, private: content.private },
    false,
  );
}
