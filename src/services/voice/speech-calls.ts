// A call to a speech engine is a workflow. What it is given and what it gives pass through the store.

import { randomUUID } from 'node:crypto';
import type { Chat } from '../../domain/chats/chat-address';
import { MINUTE, SECOND } from '../../domain/time/duration';
import { resultKey, type SpeechOrder } from '../../domain/voice/voice';
import { PRIORITY, workflowId } from '../../domain/workflows/ids';
import { execute } from '../../temporal/calls';
import { readUpload } from '../chats/files';
import type { Core } from '../core';

const DEADLINE_MS = 3 * MINUTE;
/** How long a call that stands by is given a sentence. It waits a little longer itself. */
const STANDBY_MS = 20 * SECOND;
const MARGIN_MS = 5 * SECOND;

interface Call {
  order: SpeechOrder;
  startedAt: number;
  ended: Promise<void>;
}

/** A process has one gateway. */
const standing = new Map<Chat, Call>();

const queueOf = ({ config, hostQueue }: Core, job: SpeechOrder['job']): string | undefined =>
  config.settings.voice[job]?.command && hostQueue;

function start(core: Core, given: Omit<SpeechOrder, 'task_queue'>): Call {
  const order = { ...given, task_queue: queueOf(core, given.job) };
  const names = { workflowId: workflowId.speech(order.id), staticSummary: `Speech in ${order.chat}` };
  const ended = execute(core, { ...names, priority: PRIORITY.first, type: 'speech', args: [order] }, DEADLINE_MS);
  return { order, startedAt: Date.now(), ended };
}

/** An answer is coming, so the call for its first sentence starts now, and waits for the text. */
export function standBy(core: Core, chat: Chat): void {
  if (standing.has(chat)) return;
  const call = start(core, { id: randomUUID(), chat, job: 'speak', waits_ms: STANDBY_MS + MARGIN_MS });
  standing.set(chat, call);
  const forget = (): unknown => standing.get(chat) === call && standing.delete(chat);
  call.ended.then(forget, forget);
}

function takeStanding(core: Core, chat: Chat): Call | undefined {
  const call = standing.get(chat);
  standing.delete(chat);
  const isUsable = call && Date.now() - call.startedAt < STANDBY_MS && call.order.task_queue === queueOf(core, 'speak');
  return isUsable ? call : undefined;
}

export async function convert(core: Core, chat: Chat, job: SpeechOrder['job'], given: Buffer): Promise<Buffer> {
  const { uploads, events } = core.store;
  const waiting = job === 'speak' ? takeStanding(core, chat) : undefined;
  const id = waiting?.order.id ?? randomUUID();
  await uploads.add(id, job, given);
  events.publish({ type: 'changed', what: 'speech', id });
  const { ended } = waiting ?? start(core, { id, chat, job });
  let unsubscribe = (): void => {};
  const stored = new Promise<void>((resolve) => {
    unsubscribe = events.subscribe((event) => event.type === 'changed' && event.id === resultKey(id) && resolve());
  });
  // Somebody is waiting to hear it, so the result does not wait for Temporal to record the end.
  const result = Promise.race([stored, ended]).then(() => readUpload(core, resultKey(id)));
  Promise.allSettled([ended, result])
    .then(() => {
      unsubscribe();
      return Promise.all([uploads.remove(id), uploads.remove(resultKey(id))]);
    })
    .catch((error: unknown) => core.log.warn({ error }, 'Could not remove a recording'));
  return result;
}
