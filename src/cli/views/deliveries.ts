import type { Delivery } from '../../domain/deliveries/delivery';

export const deliveryLines = (deliveries: Delivery[]): string[] =>
  deliveries.map(({ target, status, error, held_until }) => {
    const why = held_until ? 'waiting for the quiet hours to end' : error;
    return `${target}: ${status}${why ? ` (${why})` : ''}`;
  });
