import { Context } from '@temporalio/activity';
import { channelOf } from '../../channels/registry';
import { can } from '../../domain/chats/chat-address';
import { chatOf, type DeliveryRef } from '../../domain/deliveries/delivery';
import { NOTICE_HOLD_MS, type Notice } from '../../domain/deliveries/notice';
import {
  describeOutcome,
  type Outcome,
  type Question,
  type QuestionRef,
  withHowToAnswer,
} from '../../domain/deliveries/question';
import { afterQuietHours } from '../../domain/deliveries/quiet-hours';
import { deriveId } from '../../domain/ids';
import { excerpt, tail } from '../../domain/text';
import type { Core } from '../../services/core';
import { orderOf } from '../../services/deliveries/deliveries';
import type { Deps } from '../deps';

/** Kept free for the outcome, in a message that is edited to show it. */
const OUTCOME_LENGTH = 196;

/** A question that could not be sent falls back to auto. */
const NOTICE_AFTER: Partial<Record<Outcome, Notice['state']>> = {
  accept: 'ready',
  unsent: 'ready',
  dismiss: 'dismissed',
};

interface QuestionDraft extends Pick<Question, 'id' | 'kind' | 'chat' | 'text'> {
  call?: string;
  rule?: string | null;
  source: string;
  timeoutMs: number;
  /** For the end of the quiet hours, which then do not count towards its time. */
  canWait?: boolean;
}

/** Stores a question and the message that carries it. Its taps go to the workflow that this activity belongs to. */
export async function addQuestion(
  core: Core,
  { source, timeoutMs, canWait, ...question }: QuestionDraft,
): Promise<QuestionRef> {
  const { id, kind, chat: target } = question;
  const text = kind === 'question' ? withHowToAnswer(id, question.text) : question.text;
  const workflow_id = Context.current().info.workflowExecution?.workflowId ?? '';
  const content = { kind: 'prompt', text, plain: true, prompt: id, can_wait: canWait } as const;
  const delivery = { id, source, target, content };
  const nowMs = Date.now();
  const expiresMs = (canWait ? afterQuietHours(nowMs, core.config.settings) : nowMs) + timeoutMs;
  await core.store.atomically([id], async ({ questions, deliveries }) => {
    await questions.add({ ...question, workflow_id, expires_at: new Date(expiresMs).toISOString() });
    await deliveries.add(delivery);
  });
  return { id, delivery: orderOf(core, delivery), timeout_ms: expiresMs - nowMs };
}

/** Holds a delivery's notice, and gives the question that can release it. */
export async function offerNotice(deps: Deps, { delivery }: { delivery: string }): Promise<QuestionRef> {
  const sent = await deps.store.deliveries.get(delivery);
  const { content } = sent;
  const chat = chatOf(sent) ?? sent.target;
  const id = deriveId('notice', delivery);
  const { about = '', text: told = '' } = content.notice ?? {};
  await deps.store.notices.add({ id, chat, about, text: told, state: 'held' });
  const text = `Should the agent know about this result of "${content.title}"?`;
  return addQuestion(deps, { id, kind: 'notice', chat, text, source: delivery, timeoutMs: NOTICE_HOLD_MS });
}

export async function settleQuestion(
  { store }: Deps,
  { id, outcome }: { id: string; outcome: Outcome },
): Promise<void> {
  await store.atomically([id], async (inside) => {
    const { questions, notices, deliveries } = inside;
    const settled = await questions.settle(id, outcome);
    if (settled.kind === 'notice')
      await notices.move([id], 'held', NOTICE_AFTER[settled.outcome ?? outcome] ?? 'expired');
    // Stored now, so that the buttons go even if this workflow is lost before its next step.
    if ((await deliveries.find(id))?.status === 'delivered') await retireQuestion({ store: inside }, { id });
  });
}

/** Shows a settled prompt's outcome in its message. Gives the delivery that does so, if its channel needs one. */
export async function retireQuestion(
  { store }: Pick<Deps, 'store'>,
  { id }: { id: string },
): Promise<DeliveryRef | null> {
  const { kind, text: asked, outcome, answer } = await store.questions.get(id);
  const verdict =
    outcome === 'answer' ? `Answered: ${excerpt(answer ?? '', 150)}` : describeOutcome(kind, outcome ?? 'expired');
  await store.messages.rewrite(id, `${asked}\n\n${verdict}`);
  const { status, source, target } = await store.deliveries.get(id);
  if (status === 'pending') await store.deliveries.markFailed(id, 'It was settled before it could be sent.');
  if (status !== 'delivered' || !can(target, 'edits')) return null;
  const room = (channelOf(target)?.limits?.textLength ?? Infinity) - OUTCOME_LENGTH;
  const text = `${tail(asked, room)}\n\n${verdict}`;
  const edit = { id: `${id}.outcome`, target };
  await store.deliveries.add({ ...edit, source, content: { kind: 'prompt', text, plain: true, replaces: id } });
  return edit;
}
