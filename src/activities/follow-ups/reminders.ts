import { isLocalChat } from '../../domain/chats/chat-address';
import type { Content, DeliveryRef } from '../../domain/deliveries/delivery';
import type { Choice } from '../../domain/deliveries/prompt';
import { type Due, dueOf, reminderPromptId } from '../../domain/follow-ups/follow-up';
import { DAY, durationMs } from '../../domain/time/duration';
import type { Store } from '../../store/store';
import { workflowId } from '../../workflows/ids';
import { orderOf } from '../deliveries/outbox';
import type { Deps } from '../deps';
import { closeFollowUp } from './follow-ups';
import { deliveriesOf } from './report';

const BUTTONS_LAST_MS = 7 * DAY;

/** One send of a reminder, counted from 1. */
interface Send {
  id: string;
  number: number;
}

const baseOf = ({ id, number }: Send): string => (number === 1 ? id : `${id}.${number}`);
const chatDeliveryOf = (send: Send): string => `${baseOf(send)}.chat`;

/** The message and its buttons in one write, so that buttons add nothing to the time from due to sent. */
export async function openReminder(
  deps: Deps,
  send: Send,
): Promise<{ prompt: string; deliveries: DeliveryRef[]; timeout_ms: number }> {
  const { id, number } = send;
  const followUp = await deps.store.followUps.get(id);
  const { chat, text, until, repeat } = followUp;
  const prompt = reminderPromptId(id, number);
  const isFirst = number === 1;
  // What waited for a condition had no time to be late for.
  const due_at = until && isFirst ? undefined : followUp.due_at;
  const content: Content = { kind: 'reminder', title: 'Reminder', text, plain: true, due_at };
  const notice = isFirst ? { about: `reminder ${id}`, text } : undefined;
  const deliveries = deliveriesOf(deps, followUp, baseOf(send), content, { notice, prompt });
  const repeats = repeat && number < repeat.times;
  const expires_at = new Date(Date.now() + (repeats ? durationMs(repeat.every) : BUTTONS_LAST_MS)).toISOString();
  await deps.store.atomically(async (store) => {
    const current = await store.followUps.get(id);
    if (current.sends >= number || current.status === 'cancelled') return;
    // One that will come again can still be moved or cancelled.
    await store.followUps.update(id, { status: repeats ? 'waiting' : 'running', sends: number });
    const workflow_id = workflowId.followUp(id);
    await store.prompts.add({ id: prompt, kind: 'reminder', chat, text, workflow_id, expires_at });
    for (const delivery of deliveries) await store.deliveries.add(delivery);
  });
  return { prompt, deliveries: deliveries.map((delivery) => orderOf(deps, delivery)), timeout_ms: BUTTONS_LAST_MS };
}

/** Gives the time of the next send, if it repeats. */
export function closeReminder(deps: Deps, input: Send & { now_ms: number }): Promise<Due | null> {
  const { id, number, now_ms } = input;
  const delivery = chatDeliveryOf(input);
  return deps.store.atomically(async (store) => {
    const { repeat, sends, status, due_at, timezone } = await store.followUps.get(id);
    const { outcome } = await store.prompts.get(reminderPromptId(id, number));
    // Only a worker that was frozen finds that the reminder has moved on.
    if (sends > number || status === 'cancelled' || outcome)
      return status === 'waiting' ? dueOf(due_at, timezone) : null;
    if (repeat && number < repeat.times && (await store.deliveries.get(delivery)).status === 'delivered')
      return postpone(store, id, now_ms + durationMs(repeat.every));
    await closeFollowUp({ store }, { id, delivery });
    return null;
  });
}

/** Acts on the tap, if there was one, and gives the delivery that takes the buttons away, if the channel needs one. */
export function settleReminder(
  deps: Deps,
  { choice, now_ms, ...send }: Send & { choice?: Choice; now_ms: number },
): Promise<{ due: Due | null; edit: DeliveryRef | null }> {
  const { id, number } = send;
  const snoozeMs = durationMs(deps.config.settings.follow_ups.snooze);
  return deps.store.atomically(async (store) => {
    await store.prompts.settle(reminderPromptId(id, number), choice ?? 'expired');
    // A cancel may have been served just before the tap.
    const { status, finished_at, sends } = await store.followUps.get(id);
    const isSnoozed = choice === 'snooze' && status !== 'cancelled' && sends === number;
    const due = isSnoozed ? await postpone(store, id, now_ms + snoozeMs) : null;
    if (choice === 'done' && !finished_at)
      await store.followUps.update(id, { status: 'done', finished_at: new Date().toISOString() });

    const sent = await store.deliveries.get(chatDeliveryOf(send));
    await store.messages.announce(sent.id);
    if (sent.status !== 'delivered' || isLocalChat(sent.target)) return { due, edit: null };
    const edit = { id: `${sent.id}.buttons`, target: sent.target };
    await store.deliveries.add({ ...edit, source: sent.id, content: { kind: 'prompt', text: '', replaces: sent.id } });
    return { due, edit };
  });
}

async function postpone({ followUps }: Store, id: string, untilMs: number): Promise<Due> {
  const due_at = new Date(untilMs).toISOString();
  await followUps.update(id, { status: 'waiting', due_at, finished_at: null });
  return dueOf(due_at, (await followUps.get(id)).timezone);
}
