import { changesOf, confirmationsOf, type Entry, entryKey, type Report } from '../../domain/agent/entry';
import { hasScheduled } from '../../domain/agent/promise-check';
import { refusalsOf } from '../../domain/agent/refusals';
import { isOpenTurn, isSession, type Turn, turnAhead } from '../../domain/agent/turn';
import { type News, STOPPED_BY_ITS_AGENT, type Work } from '../../domain/background/work';
import { callLine, commandLine } from '../../domain/background/work-text';
import { conflict } from '../../domain/errors';
import { zoneOf } from '../../domain/people/people';
import { asData, cutNote, head, joined, tail } from '../../domain/text';
import { clockLine } from '../../domain/time/zone';
import { hasSubAgentsAtWork } from '../../services/background/work';
import type { StoredWork } from '../../store/background';
import type { Store } from '../../store/store';
import type { Deps } from '../deps';

const LONGEST_TAIL = 2000;

/** Told to go on, a model would start these again. */
const CAUTIONS: Partial<Record<Work['status'], string>> = {
  stopped: ' Do not start it again unless you are asked to.',
  lost: ' It may have run in part, so check before you start it again.',
};

/**
 * Between two steps: adds what has ended to the transcript, or has the turn wait. It waits for its sub-agents at once,
 * and for its commands only when it has nothing more to do.
 */
export async function collectWork(deps: Deps, { turn: id, step }: { turn: string; step: number }): Promise<News> {
  const { transcript } = await deps.store.turns.get(id);
  return deps.store.atomically([id, transcript], async (store) => {
    const { turns, transcripts, background } = store;
    const key = entryKey.woken(id, step);
    // A workflow that was started again comes past its earlier steps.
    if ((await transcripts.entry(key)) || (await transcripts.entry(entryKey.reply(id, step)))) return 'go-on';
    const turn = await turns.get(id);
    if (turn.status === 'answered') return 'answered';
    if (!isOpenTurn(turn)) throw conflict('This turn has already ended.');
    // The chat has gone on to another turn, so this call comes from a workflow task that Temporal has given up on.
    if (turn.status === 'waiting' && turnAhead(turn, await turns.runningIn(transcript))) return 'waiting';

    const open = (await background.startedBy(id)).filter(({ told }) => !told);
    const ended = hasSubAgentsAtWork(open) ? [] : open.filter(({ status }) => status !== 'running');
    for (const work of ended) await background.markTold(work.id);
    const news = ended.filter(({ error }) => error !== STOPPED_BY_ITS_AGENT);
    const hasAnswered = news.length === 0 && isAnswer((await transcripts.entriesOfTurn(id)).at(-1));
    if (hasSubAgentsAtWork(open) || (hasAnswered && open.length > ended.length)) {
      await turns.waitBefore(turn, step);
      if (turn.kind === 'goal')
        store.events.publish({ type: 'turn_ended', chat: turn.chat, turn: id, replies: false, waits: true });
      return 'waiting';
    }
    if (turn.waiting_for) await goOn(store, turn);
    if (news.length > 0) await transcripts.append(turn, key, await entryOn({ ...deps, store }, turn, news));
    return hasAnswered ? 'answered' : 'go-on';
  });
}

const isAnswer = (entry?: Entry): boolean =>
  entry?.role === 'assistant' && entry.tool_calls.length === 0 && !entry.sent_back;

/** The chat's internet may have been switched off while its turn waited. */
async function goOn({ turns, chats }: Store, turn: Turn): Promise<void> {
  await turns.goOn(turn.id);
  if (isSession(turn) || (await chats.get(turn.chat)).settings.internet === 'on') return;
  await turns.saveRights({
    ...turn,
    rights: { ...turn.rights, switches: { ...turn.rights.switches, internet: 'off' } },
  });
}

async function entryOn(deps: Deps, turn: Turn, ended: StoredWork[]): Promise<Entry> {
  const { transcripts } = deps.store;
  const clock = clockLine(Date.now(), zoneOf(deps.config.settings, turn.rights.person));
  const opening = `[System note, ${clock}: work that you started has ended. Go on with the request that it was for.]`;
  const content = deps.redact(joined(opening, ...ended.map(describe)));
  const apart = (await transcripts.isOvertaken(turn)) || undefined;
  return { role: 'aside', content, apart, report: await reportOn(deps, turn, ended) };
}

function describe(work: StoredWork): string {
  const { id, kind, agent, text, status, error, room } = work;
  const output = work.output ?? '';
  if (kind === 'command') {
    const end = tail(output, Math.min(room, LONGEST_TAIL)).trim();
    return `${commandLine(id, text, work)}${CAUTIONS[status] ?? ''} ${end ? `The end of its output:\n${asData(id, end)}` : 'It had no output.'}`;
  }
  if (kind === 'agent_call') {
    const how = work.remote?.asks ? ` To answer, call ask_agent with answers: ${id}.` : '';
    const said = output && `\n${asData(`agent ${agent}`, head(output, room))}${cutNote(output, room)}`;
    return `${callLine(work, work.remote)}${how}${said}`;
  }
  if (status !== 'answered') return `Sub-agent ${agent} ${status === 'failed' ? `failed: ${error}` : 'was stopped.'}`;
  return `Sub-agent ${agent} answered:\n${asData(`sub-agent ${agent}`, head(output, room))}${cutNote(output, room)}`;
}

/** What sub-agents changed or were refused is the parent's to show. So is a command that did not end by itself. */
async function reportOn({ store, tools, redact }: Deps, turn: Turn, ended: Work[]): Promise<Report> {
  const agents = ended.filter(({ kind }) => kind === 'sub_agent');
  const entries = (await Promise.all(agents.map(({ id }) => store.transcripts.entriesOfTurn(id)))).flat();
  const commands = ended.filter(({ kind }) => kind === 'command');
  const linesOn = (some: Work[]): string[] => some.map((work) => redact(commandLine(work.id, work.text, work)));
  const killed = linesOn(commands.filter(({ status }) => status !== 'exited'));
  // In a chat the answer comes unasked, maybe hours later, so it always says what it is about.
  const calls = ended.filter(({ kind, status }) => kind === 'agent_call' && status !== 'answered');
  const shown = [...(turn.kind === 'chat' ? linesOn(commands) : killed), ...calls.map((call) => callLine(call, null))];
  return {
    confirmations: [confirmationsOf(entries), ...shown].filter(Boolean),
    changes: [changesOf(entries), ...shown].filter(Boolean),
    refusals: refusalsOf(entries),
    scheduled: hasScheduled(entries, tools),
  };
}
