import { type Content, DESKTOP, type DeliveryOrder, keepsQuiet } from '../../domain/deliveries/delivery';
import type { NewDelivery } from '../../store/deliveries';
import type { Deps } from '../deps';

/** A model's text. Any MEDIA lines in it become attachments when it is sent. */
export const withMedia = (text: string): Pick<Content, 'text' | 'media'> => ({
  text,
  media: /^[ \t]*MEDIA:/m.test(text) || undefined,
});

/** What a workflow needs to send a stored delivery. */
export function orderOf(
  { hostQueue, config }: Pick<Deps, 'hostQueue' | 'config'>,
  { id, target, content }: NewDelivery,
): DeliveryOrder {
  const needsHost = target === DESKTOP || content.media || content.files?.length;
  const keeps_quiet = (config.settings.quiet_hours && content.can_wait && keepsQuiet(target)) || undefined;
  return { id, target, task_queue: needsHost ? hostQueue : undefined, asks: content.notice?.held, keeps_quiet };
}
