import type { DeliveryOrder } from '../domain/deliveries/delivery';
import type { delivery } from '../workflows/delivery';
import { workflowId } from '../workflows/ids';
import { startOnce } from './calls';
import type { Core } from './core';

/** Hands a stored delivery to Temporal. The same id is sent once. */
export function startDelivery(core: Core, order: DeliveryOrder): Promise<void> {
  return startOnce<typeof delivery>(core, {
    type: 'delivery',
    workflowId: workflowId.delivery(order.id),
    staticSummary: `Deliver to ${order.target}`,
    args: [order],
  });
}
