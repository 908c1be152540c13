import type { DeliveryOrder } from '../../domain/deliveries/delivery';
import { deliveryStore } from '../lib/proxies';
import { deliverByDay } from './deliver';
import { Questions } from './questions';

/**
 * One result on its way to one target. In button mode, it then asks whether the chat's agent should be told. A
 * program's question goes the same way, and waits for its answer.
 */
export async function delivery(order: DeliveryOrder): Promise<void> {
  const questions = new Questions();
  // No history from before this branch has the field, so it needs no patch.
  if (order.answer_by) {
    const timeout_ms = Math.max(Date.parse(order.answer_by) - Date.now(), 1);
    return questions.ask({ id: order.id, delivery: order, timeout_ms });
  }
  const arrived = await deliverByDay(order);
  if (arrived && order.asks) await questions.ask(await deliveryStore.offerNotice({ delivery: order.id }));
}
