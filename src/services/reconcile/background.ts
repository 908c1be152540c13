import { isOpenTurn } from '../../domain/agent/turn';
import type { Work } from '../../domain/background/work';
import { WORK_TITLES, workStart } from '../../domain/background/work-start';
import { hasSubAgentsAtWork, refOf, settle, wake } from '../background/work';
import type { Pass } from './pass';

export async function reconcileBackground(pass: Pass): Promise<void> {
  const { core } = pass;
  const open = await core.store.background.open();
  await pass.each(
    open.filter(({ status }) => status === 'running'),
    (work) => mendRunning(pass, work),
  );

  // A wake is lost with a chat's inbox, or with the workflow that was to send it.
  const setAside = (await core.store.turns.setAside()).map(({ id }) => id);
  await pass.each(new Set([...open.map(({ turn }) => turn), ...setAside]), async (turn) => {
    const own = open.filter((work) => work.turn === turn);
    const hasNews = own.length === 0 || own.some(({ status }) => status !== 'running');
    const key = `wake ${turn} ${own.length}`;
    if (hasNews && !hasSubAgentsAtWork(own) && pass.persists(key) && pass.isNew(key)) await wake(core, turn);
  });
}

async function mendRunning(pass: Pass, work: Work): Promise<void> {
  const { core } = pass;
  const { id, kind, call } = work;
  const turn = await core.store.turns.find(work.turn);
  const isOrphan = !isOpenTurn(turn) && (kind === 'sub_agent' || turn?.status === 'stopped');
  if (isOrphan && pass.persists(`orphan ${id}`)) await settle(core, work.turn);
  // The call that starts it is still being made.
  if (isOpenTurn(turn) && !(await core.store.transcripts.entry(call))) return;
  const start = workStart(refOf(core, work));
  const absence = await pass.absence(start.workflowId);
  if (!absence || !pass.persists(id) || (await core.store.background.get(id)).status !== 'running') return;
  await pass.revive(start, absence, `${WORK_TITLES[kind].toLowerCase()} ${id}`);
}
