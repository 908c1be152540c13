import { Context } from '@temporalio/activity';
import { isChat } from '../../domain/chats/chat-address';
import { chatDeliveryId } from '../../domain/follow-ups/follow-up';
import { isLate } from '../../domain/follow-ups/lateness';
import { SECOND } from '../../domain/time/duration';
import { whenStored } from '../../services/when-stored';
import type { StoredDelivery } from '../../store/deliveries/deliveries';
import type { Deps } from '../deps';
import { deferral } from '../lib/attempt';
import { MAX_RETRY_MS } from './transmit';

/** Order is not guaranteed: when no reminder has gone out for this long, the others do not wait for the one that is stuck. */
const PATIENCE_MS = 20 * SECOND;
/** Each reminder that waits here holds a slot of the worker. The rest wait in Temporal. */
const MAX_WAITING = 100;
/** Some minutes. Only a send of its own shows whether the channel fails, or just the message ahead. */
const TRIES_BETWEEN_PROBES = 10;

let waiting = 0;
let movedAt = 0;

/** Overdue reminders go to their chat in the order in which they were due. Gives the delivery as it is when its turn has come. */
export async function waitInLine(deps: Deps, id: string, signal: AbortSignal): Promise<StoredDelivery> {
  const { deliveries, followUps } = deps.store;
  const delivery = await deliveries.get(id);
  const { status, content, target, source, late, error } = delivery;
  if (status !== 'pending' || content.kind !== 'reminder' || !isChat(target)) return delivery;
  if (!late && !error && !(content.due_at && isLate(Date.parse(content.due_at), Date.now(), deps.upSinceMs)))
    return delivery;

  const own = await followUps.get(source);
  const startedAt = performance.now();
  while (performance.now() - Math.max(startedAt, movedAt) < PATIENCE_MS) {
    signal.throwIfAborted();
    const ahead = await followUps.before(own);
    if (!ahead) break;
    const sending = await deliveries.find(chatDeliveryId(ahead.id, ahead.sends));
    const restMs = sending?.retry_at ? Date.parse(sending.retry_at) - Date.now() : 0;
    if (sending?.status === 'pending' && sending.error && sending.retry_at && restMs >= SECOND) {
      if (isProbeDue(restMs)) break;
      // What holds up the one ahead would most likely hold up this one, so it waits for that one's next try.
      await deliveries.noteError(id, sending.error, sending.retry_at);
      throw deferral(sending.error, restMs);
    }
    if (waiting >= MAX_WAITING) throw deferral('Earlier reminders go first.', 2 * SECOND);
    waiting++;
    await whenStored(deps, { what: 'follow_up', id: ahead.id }, SECOND, async () =>
      (await followUps.before(own))?.id === ahead.id ? undefined : true,
    ).finally(() => waiting--);
  }
  movedAt = performance.now();
  return deliveries.get(id);
}

/** Never during a longer rest, which is one that the channel has asked for. */
const isProbeDue = (restMs: number): boolean =>
  restMs <= MAX_RETRY_MS && Context.current().info.attempt % TRIES_BETWEEN_PROBES === 0;
