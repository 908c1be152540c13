import { ApplicationFailure } from '@temporalio/activity';
import { isSetUp, openAdapter } from '../../channels/adapter';
import { channelOf } from '../../channels/registry';
import {
  closingEntries,
  type Entry,
  entryKey,
  type PictureRef,
  picturesAmong,
  type UserEntry,
} from '../../domain/agent/entry';
import { hasScheduled, PROMISE_NOTE } from '../../domain/agent/promise-check';
import {
  BEHIND,
  type Ending,
  isOpenTurn,
  isScheduled,
  isSession,
  rootKind,
  type Turn,
  type TurnPlan,
  turnAhead,
} from '../../domain/agent/turn';
import { systemNote } from '../../domain/deliveries/notice';
import { modelsFor } from '../../domain/models/model-choice';
import { memberAt, personNamed, zoneOf } from '../../domain/people/people';
import { durationMs } from '../../domain/time/duration';
import { clockLine } from '../../domain/time/zone';
import { itemOfTurn } from '../../services/chats/chats';
import type { Store } from '../../store/store';
import type { Deps } from '../deps';
import { folderNotesFor } from './folder-notes';
import { prepareTranscript } from './system-prompt';

export const CLOSING_LINES = { failed: '(This turn failed.)', stopped: '(This turn was stopped.)' };
const GIVEN_UP = '[System note: the sub-agents or commands that you were waiting for will give no result.]';

/** Stores a turn with the message that opens it. Opening it again changes nothing. */
export async function openTurn(
  deps: Deps,
  turn: Turn,
  message: string,
  { workingTimeMs, pictures }: { workingTimeMs?: number; pictures?: PictureRef[] } = {},
): Promise<TurnPlan> {
  const { settings } = deps.config;
  // Read first, so that a slow attempt cannot mistake this turn, or a later one, for a leftover.
  const leftovers = await deps.store.turns.runningIn(turn.transcript);
  const opened = await deps.store.turns.find(turn.id);
  if (!opened || opened.status === 'waiting') assertIsNext(turn, leftovers);
  if (!opened) {
    // Of a session that was terminated in Temporal, or of a chat that has moved.
    for (const { id } of leftovers) await closeTurn(deps, { turn: id, ending: { kind: 'stopped' } });
    const { transcript, entries, newFacts } = await prepareTranscript(deps, turn);
    const { person, member } = turn.rights;
    // In a group, notices are for the owner's conversation.
    const takesNotices = !isSession(turn) && (!member || memberAt(turn.chat, settings) === member);
    const note = takesNotices ? await noteFor(deps, turn, entries) : undefined;
    const language = personNamed(settings, person)?.language;
    const header = [clockLine(Date.now(), zoneOf(settings, person)), language && `answer in ${language}`];
    const content = `[${header.filter(Boolean).join('; ')}]\n${message}`;
    const opening: UserEntry = {
      role: 'user',
      content,
      note,
      pictures,
      folder_notes: folderNotesFor(deps, turn, entries),
      facts: newFacts.length > 0 ? newFacts : undefined,
    };
    await deps.store.atomically([turn.id, turn.transcript], async (store) => {
      if (await store.turns.find(turn.id)) return;
      if (!isSession(turn)) assertIsNext(turn, await store.turns.runningIn(turn.transcript));
      if (transcript) await store.transcripts.save(transcript);
      await store.turns.add(turn);
      await store.transcripts.append(turn, entryKey.opening(turn.id), opening);
    });
  }
  return {
    turn: turn.id,
    models: modelsFor(settings, turn.rights).map(({ name }) => name),
    max_steps: settings.agent.max_steps,
    working_time_ms: workingTimeMs ?? durationMs(settings.agent.turn_timeout),
    host_queue: deps.hostQueue,
    parks: ((isScheduled(turn) || turn.kind === 'sub_agent') && !(await isDryRun(deps, turn))) || undefined,
    asks: (isScheduled(turn) && turn.rights.approvals === 'ask') || undefined,
    resumes_at: opened?.resumes_at ?? undefined,
  };
}

/** A chat's workflow may not know of a running turn: one that a lost workflow, or a lost workflow task, went on with. */
function assertIsNext(turn: Turn, running: Turn[]): void {
  const ahead = turnAhead(turn, running);
  if (!ahead) return;
  throw ApplicationFailure.create({
    message: 'Another turn is running in this chat.',
    type: BEHIND,
    category: 'BENIGN',
    nonRetryable: true,
    details: [itemOfTurn(ahead)],
  });
}

/** A dry run is never parked: its owner is watching, and would rather see the failure. */
const isDryRun = async ({ store }: Deps, turn: Turn): Promise<boolean> =>
  rootKind(turn) === 'run' && (await store.runs.find(turn.source))?.trigger === 'dry_run';

/** `alongside` is written in the same transaction, which also locks `chat`. */
export async function closeTurn(
  deps: Deps,
  { turn: id, ending, chat }: { turn: string; ending: Ending; chat?: string },
  alongside?: (store: Store) => Promise<void>,
): Promise<void> {
  const told = await deps.store.atomically([id, ...(chat ? [chat] : [])], async (store) => {
    await alongside?.(store);
    const turn = await store.turns.find(id);
    if (!turn || turn.kind === 'chat') await store.messages.markAnswered(id);
    if (!turn || !isOpenTurn(turn)) return [];
    await store.turns.end(id, ending.kind);
    const entries = await store.transcripts.entriesOfTurn(id);
    if (!isWatched(turn)) await store.pictures.remove(picturesAmong(entries));
    const { note, ...opening } = entries[0] as UserEntry;
    if (ending.kind === 'answered') return note?.notices ?? [];
    if (turn.status === 'waiting') {
      const apart = (await store.transcripts.isOvertaken(turn)) || undefined;
      await store.transcripts.append(turn, `${id}/given-up`, { role: 'aside', content: GIVEN_UP, apart });
    } else if (note) await store.transcripts.rewrite(entryKey.opening(id), opening);
    await appendClosing(store, turn, ending.kind);
    return [];
  });
  await markTold(deps, told);
}

/** Belongs in a transaction. */
export async function appendClosing(
  { transcripts }: Store,
  turn: Turn,
  how: keyof typeof CLOSING_LINES,
): Promise<void> {
  for (const [index, entry] of closingEntries(await transcripts.entriesOfTurn(turn.id), CLOSING_LINES[how]).entries())
    await transcripts.append(turn, `${turn.id}/closing/${index}`, entry);
}

/** A turn that was stopped or closed takes no more entries, or roles would fall out of order. */
export function whileRunning(deps: Deps, turn: Turn, write: (store: Store) => Promise<void>): Promise<void> {
  return deps.store.atomically([turn.id], async (store) => {
    if ((await store.turns.get(turn.id)).status === 'running') await write(store);
  });
}

async function noteFor(deps: Deps, { chat, rights }: Turn, entries: Entry[]): Promise<UserEntry['note']> {
  const { notices } = deps.store;
  try {
    if ((await notices.ready(chat)).ids.length === 0) return undefined;
    // If marking failed after an earlier turn, its notices are in the transcript all the same.
    const carried = entries.flatMap((entry) => (entry.role === 'user' && entry.note?.notices) || []);
    const { ids, newest } = await notices.ready(chat, new Set(carried));
    await markTold(deps, carried);
    if (ids.length === 0) return undefined;
    const zone = zoneOf(deps.config.settings, rights.person);
    return { notices: ids, text: systemNote(newest, ids.length - newest.length, zone) };
  } catch (error) {
    deps.log.warn({ error, chat }, 'Could not read the notices; they wait for the next turn');
    return undefined;
  }
}

async function markTold({ store, log }: Deps, ids: string[]): Promise<void> {
  await store.notices
    .move(ids, 'ready', 'told')
    .catch((error: unknown) => log.warn({ error }, 'Could not mark notices as told'));
}

/** Whether someone is waiting for this turn's answer. */
export const isWatched = ({ kind }: Pick<Turn, 'kind'>): boolean => kind === 'chat' || kind === 'goal';

/** Returns the function that ends it. */
export function showTyping({ config }: Deps, turn: Turn): () => void {
  const channel = channelOf(turn.chat);
  if (!isWatched({ kind: rootKind(turn) }) || !channel || !isSetUp(channel, config)) return () => {};
  const shown = openAdapter(channel, { config })
    .then((adapter) => adapter.showTyping?.(turn.chat))
    .catch(() => undefined);
  return () => void shown.then((stop) => stop?.());
}

/** For an answer that promises a later action. Returns whether the model has been asked to make good on it. */
export async function questionPromise(deps: Deps, { turn: id }: { turn: string }): Promise<boolean> {
  const { turns, transcripts } = deps.store;
  if (hasScheduled(await transcripts.entriesOfTurn(id), deps.tools)) return false;
  const turn = await turns.get(id);
  await whileRunning(deps, turn, (store) =>
    store.transcripts.append(turn, `${id}/promise`, { role: 'aside', content: PROMISE_NOTE }),
  );
  return true;
}
