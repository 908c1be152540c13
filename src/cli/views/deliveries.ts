import type { Delivery } from '../../domain/deliveries/delivery';

export const deliveryLines = (deliveries: Delivery[]): string[] =>
  deliveries.map(({ kind, target, status, error, held_until, diverted }) => {
    const why = held_until ? 'waiting for the quiet hours to end' : (error ?? diverted);
    return `${target}: ${kind === 'alert' ? 'alert ' : ''}${status}${why ? ` (${why})` : ''}`;
  });
