import { answerOf, caveatsOf } from '../../domain/agent/answer';
import { turnOrigin } from '../../domain/agent/policy';
import { toolNames } from '../../domain/agent/tool-traits';
import { type Ending, isOpenTurn, rootKind, type Turn, type TurnPlan } from '../../domain/agent/turn';
import type { Work } from '../../domain/background/work';
import { usageOf } from '../../domain/costs/spending';
import { joined } from '../../domain/text';
import { hasReadOutside } from '../../services/memory/authorship';
import { toolsFor } from '../agent/toolbox';
import { appendClosing, closeTurn, openTurn } from '../agent/turns';
import type { Deps } from '../deps';

type Ref = { id: string };

/** Null if it, or its parent, was stopped before it began. */
export async function openSubAgent(deps: Deps, { id }: Ref): Promise<TurnPlan | null> {
  const { background, turns } = deps.store;
  const work = await background.get(id);
  const parent = await turns.get(work.turn);
  if (work.status !== 'running' || !isOpenTurn(parent)) return null;
  const opened = await turns.find(id);
  if (!opened) await closeEarlierTask(deps, work);
  const plan = await openTurn(deps, opened ?? (await turnOf(deps, work, parent)), work.text, {
    workingTimeMs: work.time_ms,
  });
  // A stop that came in between found no turn to end.
  return (await background.get(id)).status === 'running' ? plan : null;
}

/** It has what its parent has now, whoever gave it its earlier tasks. But no person is behind its words. */
async function turnOf(deps: Deps, { id, agent, root }: Work, parent: Turn): Promise<Turn> {
  const { attended, said_at, has_commands, ...inherited } = parent.rights;
  const rights = {
    ...inherited,
    tools: toolNames(toolsFor(deps, parent)),
    read_outside: turnOrigin(parent) === 'relayed' || (await hasReadOutside(deps, parent)),
    root: { id: root, kind: rootKind(parent), level: (inherited.root?.level ?? 0) + 1 },
  };
  const { chat, source, job_id } = parent;
  return { id, kind: 'sub_agent', transcript: `session/${agent}`, chat, source, job_id, rights };
}

/** One that was stopped through the store may have left a call without a result, which providers refuse. */
async function closeEarlierTask({ store }: Deps, { id, agent }: Work): Promise<void> {
  const [last] = id === agent ? [] : await store.turns.latestIn(`session/${agent}`, 1);
  if (last) await store.atomically([last.id], (inside) => appendClosing(inside, last, 'stopped'));
}

/** Gives the status that was stored: a stop reaches the store before the workflow, and may overtake an answer. */
export async function closeSubAgent(
  deps: Deps,
  { id, ending: reported }: Ref & { ending: Ending },
): Promise<Work['status']> {
  // A turn that the store has stopped fails at its next step.
  const ending: Ending = (await deps.store.turns.find(id))?.status === 'stopped' ? { kind: 'stopped' } : reported;
  const entries = ending.kind === 'answered' ? await deps.store.transcripts.entriesOfTurn(id) : undefined;
  const output = entries && joined(answerOf(entries).trim(), ...caveatsOf(entries));
  const error = ending.kind === 'failed' ? ending.reason : undefined;
  await closeTurn(deps, { turn: id, ending }, async ({ background }) => {
    if ((await background.get(id)).status === 'running')
      await background.end(id, { status: ending.kind, output, error });
  });
  return (await deps.store.background.get(id)).status;
}

export async function tokensOfSubAgent({ store }: Deps, { id }: Ref): Promise<number> {
  return usageOf(await store.modelCalls.ofTurn(await store.background.get(id))).total_tokens;
}
