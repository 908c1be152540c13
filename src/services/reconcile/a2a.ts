import { pushStart, taskStart } from '../../domain/a2a/plans';
import { isFinal } from '../../domain/a2a/task';
import { isId } from '../../domain/ids';
import { cancelTask } from '../a2a/tasks';
import type { Pass } from './pass';

export async function reconcileA2a(pass: Pass): Promise<void> {
  const { core } = pass;
  const { a2aTasks, a2aPushes, tokens, turns } = core.store;
  await pass.each(await a2aTasks.open(), async ({ id, caller }) => {
    if (isId('token', caller) && !(await tokens.find(caller))) return cancelTask(core, id, 'Its token was revoked.');
    const start = taskStart(id);
    const absence = await pass.absence(start.workflowId);
    if (!absence || !pass.persists(id) || isFinal(await a2aTasks.get(id))) return undefined;
    return pass.revive(start, absence, `task ${id} of another agent`);
  });

  // A crash came between a cancel and the signal that tells of it.
  const rounds = (await turns.running()).filter(({ kind }) => kind === 'a2a');
  await pass.each(rounds, async ({ id, source }) => {
    if (isFinal(await a2aTasks.get(source)) && pass.persists(id)) await turns.end(id, 'stopped');
  });

  await pass.each(await a2aPushes.owed(), async (push) => {
    const start = pushStart(push);
    const absence = await pass.absence(start.workflowId);
    if (absence && pass.persists(start.workflowId)) await pass.revive(start, absence);
  });
}
