import { WAITING_FOR } from '../../domain/agent/turn';
import { WITHDRAWN } from '../../domain/deliveries/delivery';
import { isId } from '../../domain/ids';
import { messageOfReview } from '../../domain/memory/review';
import { workflowId, workflowOfTurn } from '../../domain/workflows/ids';
import { tapSignal } from '../../domain/workflows/messages';
import type { StoredDelivery } from '../../store/deliveries/deliveries';
import { isReadable } from '../../store/json-columns';
import { signal } from '../../temporal/calls';
import type { Core } from '../core';
import { deliveryStart, orderOf } from '../deliveries/deliveries';
import { questionStart } from '../deliveries/program-questions';
import { proposalStart } from '../memory/proposals';
import { isIdle, type Pass } from './pass';

/** Comes last, so that whatever has been started again can take up its own messages and questions first. */
export async function reconcileDeliveries(pass: Pass): Promise<void> {
  const { store } = pass.core;
  await pass.each(await store.proposals.open(), async ({ id }) => {
    const absence = await pass.absence(workflowId.proposal(id));
    const isOpen = absence && (await store.proposals.find(id))?.state === 'open';
    if (isOpen) await pass.revive(proposalStart(id), absence, 'a question on a change to memory');
  });
  const questions = await store.questions.open();
  const asked = new Set(questions.map(({ id }) => id));
  await pass.each(await store.deliveries.pending(), async (delivery) => {
    if (!asked.has(delivery.id) && !(await isInHand(pass, delivery))) await adopt(pass, delivery.id);
  });

  await pass.each(questions, async ({ id, kind, workflow_id, tapped }) => {
    const absence = await pass.absence(workflow_id);
    if (!absence && tapped && pass.persists(`tap ${id}`) && pass.isNew(`tap ${id}`))
      await signal(pass.core, workflow_id, tapSignal, { prompt: id, choice: tapped });
    if (!absence || (await store.questions.get(id)).outcome) return;
    if (kind === 'notice' && absence.status !== 'COMPLETED') {
      const result = await store.deliveries.get((await store.deliveries.get(id)).source);
      return pass.revive(
        deliveryStart(orderOf(pass.core, result)),
        absence,
        `the question on "${result.content.title}"`,
      );
    }
    if (kind === 'question' && workflow_id === workflowId.delivery(id) && absence.status !== 'COMPLETED')
      return pass.revive(await questionStart(pass.core, id), absence, "a program's question");
    if (!(await willBeAskedAgain(pass.core, workflow_id)) && pass.persists(id)) {
      await store.questions.settle(id, 'withdrawn');
      await store.deliveries.markFailed(id, WITHDRAWN);
    }
  });
  await wakeAnswered(pass, new Set(questions.map(({ workflow_id }) => workflow_id)));
}

/** A worker that still held a lost workflow can store an answer after its successor has begun to wait for one. */
async function wakeAnswered(pass: Pass, asking: Set<string>): Promise<void> {
  const { core } = pass;
  const turns = (await core.store.turns.running()).filter(({ waiting_for }) => waiting_for === WAITING_FOR.answer);
  const proposals = (await core.store.proposals.open()).map(({ id }) => workflowId.proposal(id));
  const waiting = [...turns.map(workflowOfTurn), ...proposals].filter((workflow) => !asking.has(workflow));
  await pass.each(waiting, async (workflow) => {
    const question = await core.store.questions.lastOf(workflow);
    const key = `answered ${question?.id}`;
    if (!question?.outcome || !pass.persists(key) || !(await isIdle(core, workflow)) || !pass.isNew(key)) return;
    // The stored outcome stands, so any tap does to wake it.
    await signal(core, workflow, tapSignal, { prompt: question.id, choice: 'deny' });
  });
}

/** A session that is gone is started again by its task or run, which may first wait long for a worker or a permit. */
export async function willBeAskedAgain(core: Core, workflow: string): Promise<boolean> {
  const [type, turn = ''] = workflow.split('/');
  return (type === 'session' || type === 'sub-agent') && (await core.store.turns.find(turn))?.status === 'running';
}

/** Most deliveries have a workflow of their own. The others are sent by the workflow that they come from. */
async function isInHand(pass: Pass, { id, source, target }: StoredDelivery): Promise<boolean> {
  const runs = async (workflow: string): Promise<boolean> => !(await pass.absence(workflow));
  if (isId('follow-up', source)) {
    if (await runs(workflowId.followUp(source))) return true;
  } else if (id !== messageOfReview(id)) {
    if (await runs(workflowId.review(messageOfReview(id)))) return true;
  } else if (id.endsWith('.reply') && (await runs(workflowId.chat(target)))) {
    if (!(await isIdle(pass.core, workflowId.chat(target)))) return true;
  }
  return runs(workflowId.delivery(id));
}

async function adopt(pass: Pass, id: string): Promise<void> {
  const { store } = pass.core;
  const delivery = await store.deliveries.get(id);
  // Whoever stored it is most likely about to send it.
  if (delivery.status !== 'pending' || !pass.persists(id)) return;
  const absence = await pass.absence(workflowId.delivery(id));
  if (!absence) return;
  if (!isReadable(delivery)) return store.deliveries.markFailed(id, 'Its record is damaged.');
  if (absence.status === 'COMPLETED' || absence.status === 'CANCELLED')
    return store.deliveries.markFailed(id, 'Its workflow has ended, and the store does not know whether it arrived.');
  if ((await store.followUps.find(delivery.source))?.status === 'cancelled')
    return store.deliveries.markFailed(id, WITHDRAWN);
  await pass.revive(deliveryStart(orderOf(pass.core, delivery)), absence, `a message to ${delivery.target}`);
}
