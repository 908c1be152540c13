// How sub-agents and commands get back to the turn that started them, and what becomes of them if it is over.

import { changesOf } from '../../domain/agent/entry';
import { makerOf } from '../../domain/agent/policy';
import { isOpenTurn, isSession, type Turn } from '../../domain/agent/turn';
import type { Work, WorkRef } from '../../domain/background/work';
import { WORK_TITLES } from '../../domain/background/work-start';
import { callLine, commandLine } from '../../domain/background/work-text';
import { excerpt, joined, tail } from '../../domain/text';
import { workflowId, workflowOfTurn } from '../../domain/workflows/ids';
import { wakeSignal } from '../../domain/workflows/messages';
import { folderOf, stopRunner } from '../../lib/process/background';
import type { NewWork, StoredWork } from '../../store/background';
import { cancel, signal } from '../../temporal/calls';
import { enqueue, itemOfTurn } from '../chats/chats';
import { type Core, madeIn } from '../core';
import { alert, tellOnce } from '../deliveries/deliveries';
import { askingChat } from '../deliveries/targets';

const OUTPUT_SHOWN = 500;

export const refOf = ({ hostQueue }: Core, { id, kind }: Work): WorkRef => ({ id, kind, host_queue: hostQueue });

/** What all work takes from the call that starts it. */
export async function startedIn(
  core: Core,
  turn: Turn,
  call: string,
): Promise<Omit<NewWork, 'id' | 'kind' | 'text' | 'agent' | 'time_ms' | 'room'>> {
  const { id, chat, source, rights } = turn;
  const whose = { member: rights.member ?? null, maker: makerOf(turn), made_in: await madeIn(core, turn) };
  return { turn: id, call, root: rights.root?.id ?? id, chat, source, ...whose };
}

export const hasSubAgentsAtWork = (all: Work[]): boolean =>
  all.some(({ kind, status }) => kind === 'sub_agent' && status === 'running');

/** Tells a turn that some of its work has ended. It takes no step before all its sub-agents have. */
export async function wake(core: Core, id: string): Promise<void> {
  const turn = await core.store.turns.find(id);
  if (!turn || !isOpenTurn(turn)) return settle(core, id);
  if (hasSubAgentsAtWork(await core.store.background.startedBy(id))) return;
  if (isSession(turn)) await signal(core, workflowOfTurn(turn), wakeSignal);
  else await enqueue(core, turn.chat, { ...itemOfTurn(turn), waited: 'wake' });
}

/**
 * For a turn that is over. Its sub-agents are stopped, as nobody would read their answers. Its commands are stopped if it
 * was; after a failure they go on. What it was not told, its chat is.
 */
export async function settle(core: Core, id: string): Promise<void> {
  const { store } = core;
  const turn = await store.turns.find(id);
  if (isOpenTurn(turn)) return;
  const open = (await store.background.startedBy(id)).filter(({ told }) => !told);
  const agents = open.filter(({ kind, status }) => kind === 'sub_agent' && status === 'running');
  // All of them first, so that none takes a step while the others are dealt with.
  for (const agent of agents) await stopSubAgent(core, agent);
  for (const agent of agents) {
    await cancel(core, workflowId.sub_agent(agent.id));
    await settle(core, agent.id);
  }
  for (const { id: each } of open) {
    const work = await store.background.get(each);
    if (work.status !== 'running') await tellChat(core, work, turn);
    else if (turn?.status === 'stopped') await askToStop(core, work, 'the work that started it was stopped');
  }
}

function stopSubAgent({ store }: Core, { id }: Work): Promise<void> {
  return store.atomically([id], async ({ background, turns }) => {
    await background.end(id, { status: 'stopped' });
    if (isOpenTurn(await turns.find(id))) await turns.end(id, 'stopped');
  });
}

/** On a cluster the command may run elsewhere; whoever watches it there reads the request in the store. */
export async function askToStop({ store, config }: Core, { id, error }: Work, why: string): Promise<void> {
  if (!error) await store.background.update(id, { error: why });
  await stopRunner(folderOf(config, id));
}

/** A sub-agent is worth a message only if it has changed something, and a call only if it was not stopped. */
async function reportOn({ store }: Core, work: StoredWork): Promise<string | false> {
  const { id, kind, text, output, status } = work;
  if (kind === 'command') return joined(commandLine(id, text, work), tail(output ?? '', OUTPUT_SHOWN).trim());
  if (kind === 'agent_call') return status !== 'stopped' && joined(callLine(work, work.remote), output);
  const changes = changesOf(await store.transcripts.entriesOfTurn(id));
  return changes && `Sub-agent ${work.agent} ("${excerpt(text, 60)}") had made changes:\n${changes}`;
}

async function tellChat(core: Core, work: StoredWork, turn?: Turn): Promise<void> {
  const { id, kind, member, chat } = work;
  const text = await reportOn(core, work);
  if (text) {
    const target = turn && !member ? await askingChat(core, turn) : chat;
    const more = { notice: { about: `work of ${work.made_in}`, text }, private: turn?.rights.switches.memory !== 'on' };
    const content = alert(WORK_TITLES[kind], text, more);
    await tellOnce(core, { id: `${id}.told`, source: id, target, content });
  }
  await core.store.background.markTold(id);
}
