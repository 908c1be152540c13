// Questions that a program outside Belfry asks the owner. No turn waits for one, so its own delivery does.
import { randomUUID } from 'node:crypto';
import { type Question, withHowToAnswer } from '../../domain/deliveries/question';
import { conflict, notFound } from '../../domain/errors';
import { checkId, deriveId } from '../../domain/ids';
import { ownersChat } from '../../domain/people/people';
import { spelledOut } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { workflowId } from '../../domain/workflows/ids';
import { type Start, startOnce } from '../../temporal/calls';
import type { Core } from '../core';
import { whenStored } from '../when-stored';
import { deliveryStart, orderOf } from './deliveries';
import { assertReachable } from './targets';

const MAX_OPEN = 20;

interface Asker {
  id: string;
  name: string;
}

/** Its questions are found by the source of their deliveries. */
const sourceOf = ({ id }: Asker): string => `asked-by/${id}`;

/** Gives the question's id, once Temporal and the store both have it. */
export async function askOwner(core: Core, asker: Asker, words: string): Promise<string> {
  const { settings } = core.config;
  const id = deriveId('question', randomUUID());
  const chat = ownersChat(settings.default_chat, settings);
  assertReachable(core.config, [chat]);
  const text = spelledOut(`The program "${asker.name}" asks:\n${words}`);
  const expires_at = new Date(Date.now() + durationMs(settings.approvals.unattended_timeout)).toISOString();
  const source = sourceOf(asker);
  await core.store.atomically([source], async (store) => {
    const open = new Set((await store.questions.open()).map((question) => question.id));
    if ((await store.deliveries.from([source])).filter((sent) => open.has(sent.id)).length >= MAX_OPEN)
      throw conflict(`${MAX_OPEN} of your questions wait for an answer, which is the limit. Wait for one of them.`);
    await store.questions.add({ id, kind: 'question', chat, text, workflow_id: workflowId.delivery(id), expires_at });
    const content = { kind: 'prompt', text: withHowToAnswer(id, text), plain: true, prompt: id } as const;
    await store.deliveries.add({ id, source, target: chat, content });
  });
  await startOnce(core, await questionStart(core, id));
  return id;
}

export async function questionStart(core: Core, id: string): Promise<Start<'delivery'>> {
  const { expires_at } = await core.store.questions.get(id);
  return deliveryStart({ ...orderOf(core, await core.store.deliveries.get(id)), answer_by: expires_at });
}

/** The question once it is settled, or as it is when the time is up. A program sees only its own. */
export async function awaitAnswer(
  core: Core,
  asker: Asker,
  id: string,
  waitMs: number,
  signal: AbortSignal,
): Promise<Question> {
  const { deliveries, questions } = core.store;
  const isOwn = (await deliveries.find(checkId('question', id)))?.source === sourceOf(asker);
  if (!isOwn || !(await questions.find(id)))
    throw notFound(`You have asked no question ${id}. Leave the id out to see which there are.`);
  const isOver = async (): Promise<true | undefined> =>
    signal.aborted || (await questions.get(id)).outcome ? true : undefined;
  await whenStored(core, { what: 'prompt', id }, waitMs, isOver);
  return questions.get(id);
}

/** Newest first. */
export async function latestQuestionsOf({ store }: Core, asker: Asker): Promise<Question[]> {
  const sent = (await store.deliveries.from([sourceOf(asker)])).filter(({ content }) => content.prompt);
  const found = await Promise.all(sent.slice(-MAX_OPEN).map(({ id }) => store.questions.find(id)));
  return found.flatMap((each) => each?.question ?? []).reverse();
}
