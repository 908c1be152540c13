import type { StoredRun } from '../jobs/runs';
import type { Database } from '../tables';

export type OldRun = Pick<StoredRun, 'seq' | 'id' | 'workflow_id' | 'status' | 'finished_at'>;

/** Removes these finished runs or tasks, unless something of theirs is open, and gives their number. Belongs in a transaction. */
export async function removeRuns(
  db: Database,
  runs: Pick<OldRun, 'id' | 'workflow_id'>[],
  inUse: ReadonlySet<string>,
  table: 'runs' | 'a2a_tasks' = 'runs',
): Promise<number> {
  /** For each run, turn and delivery, the run that it belongs to. */
  const runOf = new Map(runs.map(({ id }) => [id, id]));
  const open = new Set(runs.filter(({ workflow_id }) => inUse.has(workflow_id)).map(({ id }) => id));
  const attach = (id: string, source: string, isOpen: boolean): void => {
    const run = runOf.get(source) ?? source;
    runOf.set(id, run);
    if (isOpen || inUse.has(id)) open.add(run);
  };

  const turns = await db
    .selectFrom('turns')
    .select(['id', 'source', 'transcript'])
    .where('source', 'in', [...runOf.keys()])
    .execute();
  for (const { id, source } of turns) attach(id, source, false);
  // A command may outlast its run, and other work may have gone on with one of its sub-agents.
  const needed = await db
    .selectFrom('background')
    .select('source')
    .where('source', 'in', [...runOf.keys()])
    .where((is) => {
      const later = is
        .selectFrom('background as later')
        .select('later.id')
        .whereRef('later.agent', '=', 'background.agent');
      const elsewhere = later
        .whereRef('later.seq', '>', 'background.seq')
        .whereRef('later.source', '!=', 'background.source');
      return is.or([is('told', '=', 0), is.exists(elsewhere)]);
    })
    .execute();
  for (const { source } of needed) open.add(source);
  // A result's prompt comes from the result's delivery, so one delivery can be the source of another.
  const deliveries: string[] = [];
  for (let sources = [...runOf.keys()]; sources.length > 0; ) {
    const found = await db
      .selectFrom('deliveries')
      .leftJoin('prompts', 'prompts.id', 'deliveries.id')
      .select(['deliveries.id', 'source', 'status', 'prompts.id as prompt', 'outcome'])
      .where('source', 'in', sources)
      .execute();
    sources = found.map(({ id }) => id).filter((id) => !runOf.has(id));
    deliveries.push(...sources);
    for (const { id, source, status, prompt, outcome } of found)
      attach(id, source, status === 'pending' || (prompt !== null && outcome === null));
  }

  const isGone = (id: string): boolean => !open.has(runOf.get(id) ?? id);
  const runIds = runs.map(({ id }) => id).filter(isGone);
  const goneTurns = turns.filter(({ id }) => isGone(id));
  const turnIds = goneTurns.map(({ id }) => id);
  const transcripts = goneTurns.map(({ transcript }) => transcript);
  const deliveryIds = deliveries.filter(isGone);
  if (turnIds.length > 0) {
    await db.deleteFrom('entries').where('turn', 'in', turnIds).execute();
    await db.deleteFrom('transcripts').where('id', 'in', transcripts).execute();
    await db.deleteFrom('turns').where('id', 'in', turnIds).execute();
  }
  if (deliveryIds.length > 0) {
    await db.deleteFrom('prompts').where('id', 'in', deliveryIds).execute();
    await db.deleteFrom('deliveries').where('id', 'in', deliveryIds).execute();
  }
  if (runIds.length > 0) {
    await db.deleteFrom('model_calls').where('source', 'in', runIds).execute();
    await db.deleteFrom('background').where('source', 'in', runIds).execute();
    await db.deleteFrom(table).where('id', 'in', runIds).execute();
  }
  return runIds.length;
}
