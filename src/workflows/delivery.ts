import type { DeliveryOrder } from '../domain/deliveries/delivery';
import { ask } from './ask';
import { store } from './proxies';
import { deliverByDay } from './quiet-hours';

/** One result on its way to one target. In button mode, it then asks whether the chat's agent should be told. */
export async function delivery(order: DeliveryOrder): Promise<void> {
  const arrived = await deliverByDay(order);
  if (arrived && order.asks) await ask(await store.offerNotice({ delivery: order.id }));
}
