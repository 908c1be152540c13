import { condition, continueAsNew, setHandler } from '@temporalio/workflow';
import type { Ending, SetAside, TurnPlan } from '../../domain/agent/turn';
import { MINUTE } from '../../domain/time/duration';
import type { InputOf } from '../../domain/workflows/inputs';
import {
  type InboxItem,
  type MessageItem,
  messageSignal,
  type RoundItem,
  stopUpdate,
} from '../../domain/workflows/messages';
import { runTurn } from '../agent/agent-loop';
import { StartedWork } from '../background/started-work';
import { deliver } from '../deliveries/deliver';
import { Questions } from '../deliveries/questions';
import { assertKnown, carry } from '../lib/carried';
import { backgroundStore, chatStore, step } from '../lib/proxies';
import { reportFailure } from '../lib/report-failure';
import { isHistoryLong } from '../lib/timers';
import { reviewIfDue } from '../memory/review';
import { ASKERS, joinBeats, reportBack, unblockGoal } from './chat-rounds';
import { Inbox, isRound } from './inbox';

const REST_OF_SEND_MS = 1000;

interface Conversation {
  chat: string;
  inbox: Inbox;
  questions: Questions;
}

/** One conversation, one turn at a time. */
export async function chat(input: InputOf<'chat'>): Promise<never> {
  assertKnown(input);
  const inbox = new Inbox(input.inbox);
  const here: Conversation = { chat: input.chat, inbox, questions: new Questions() };
  setHandler(messageSignal, inbox.add);
  setHandler(stopUpdate, inbox.stop);

  while (!isHistoryLong() || inbox.unsent > 0) {
    await condition(() => inbox.hasWork);
    const item = inbox.take();
    if (!item) continue;
    if (item.waited && !(await backgroundStore.isStillOpen({ turn: item.id }))) {
      inbox.drop();
      continue;
    }
    await (isRound(item) ? takeRound(here, item) : takeTurn(here, item)).catch((error: unknown) =>
      reportFailure({ kind: 'turn', id: item.id, chat: input.chat }, error),
    );
  }
  return continueAsNew<typeof chat>(carry({ chat: input.chat, inbox: inbox.state }));
}

async function takeTurn(here: Conversation, item: InboxItem & MessageItem): Promise<void> {
  const { chat, inbox } = here;
  const { id, file_queue, goes_on, waited } = item;
  const work = new StartedWork(id, Boolean(waited));
  const ending = await play(here, item, work, async () => {
    if (goes_on) await condition(() => inbox.hasWork, REST_OF_SEND_MS, { summary: 'Wait for the rest of the send' });
    if (file_queue) await step('Receive a file', 5 * MINUTE, file_queue).receiveFile({ message: id });
    return chatStore.openChatTurn({ message: id });
  });
  if (!ending) return;
  const reply = await chatStore.closeChatTurn({ message: id, ending });
  if (ending.kind !== 'waiting') await work.settle();
  if (reply) await inbox.untilSent(deliver(reply));
  if (waited) return;
  await reviewIfDue(id);
  if (ending.kind === 'answered' || ending.kind === 'waiting') await unblockGoal(chat, id);
}

/** A beat, or a goal's turn. Whoever asked for it hears how it ended. */
async function takeRound(here: Conversation, item: InboxItem & RoundItem): Promise<void> {
  const { chat, inbox } = here;
  const { open, close } = ASKERS[item.asked.by];
  const work = new StartedWork(item.id, Boolean(item.waited));
  const ending = await play(here, item, work, () => open({ chat, turn: item.id }));
  if (!ending || ending.kind === 'waiting') return;
  const reply = await close({ chat, turn: item.id, ending });
  await work.settle();
  if (reply) await inbox.untilSent(deliver(reply));
  await reportBack(chat, item, ending);
}

/** A turn that has to wait for its sub-agents or commands makes way, and comes back through the inbox. */
function play(
  { chat, inbox, questions }: Conversation,
  item: InboxItem,
  work: StartedWork,
  open: () => Promise<TurnPlan | null>,
): Promise<Ending | SetAside | null> {
  const { id, waited } = item;
  return inbox.stoppable(item, async () => {
    const plan = waited !== 'stop' && (await open());
    if (!plan) return { kind: 'stopped' };
    return runTurn<SetAside>(plan, {
      work,
      askOwner(prompt) {
        const arrivals = inbox.arrivals;
        return questions.ask(prompt, () => inbox.arrivals > arrivals);
      },
      beforeStep: () => joinBeats(chat, id, inbox),
      awaitWork: async () => ({ kind: 'waiting' }),
    });
  });
}
