import { setImmediate as breathe } from 'node:timers/promises';
import { type SelectQueryBuilder, sql } from 'kysely';
import { OPEN_STATES } from '../../domain/a2a/task';
import { isOver } from '../../domain/jobs/run';
import type { Store } from '../store';
import { type OldRun, removeRuns } from './prune-runs';

/** SQLite blocks the process while it works, so the work comes in pieces with room for timers between them. */
export const BATCH = 100;

interface PruneOrder {
  /** What ended before this instant may go. */
  before: string;
  /** The same for the records that make a repeated request or step harmless. */
  guardsBefore: string;
  /** The ids of the records that a running workflow may still read. */
  inUse: ReadonlySet<string>;
  signal?: AbortSignal;
}

/** Removes old runs with their turns, deliveries and model calls, and gives their number. Chats, follow-ups and usage totals stay. */
export async function pruneStore(store: Store, order: PruneOrder): Promise<number> {
  const runs = await pruneRuns(store, order);
  await pruneA2aTasks(store, order);
  await pruneNotices(store, order);
  await pruneStandalone(store, order);
  await pruneGuards(store, order);
  return runs;
}

/** Hands the rows of a query to `visit`, a batch at a time, in the order of a unique column. */
async function walk<Db, Table extends keyof Db, Row>(
  { signal }: PruneOrder,
  query: SelectQueryBuilder<Db, Table, Row>,
  column: keyof Row & string,
  visit: (rows: Row[]) => Promise<unknown>,
): Promise<void> {
  const first = query.orderBy(sql.ref(column)).limit(BATCH);
  for (let rows = (await first.execute()) as Row[]; rows.length > 0; ) {
    await visit(rows);
    await breathe(undefined, { signal });
    rows = (await first.where(sql.ref(column), '>', rows.at(-1)?.[column]).execute()) as Row[];
  }
}

async function pruneRuns(store: Store, order: PruneOrder): Promise<number> {
  const needed = await neededRuns(store);
  const isOld = ({ id, status, finished_at }: OldRun): boolean =>
    isOver(status) && finished_at !== null && finished_at < order.before && !needed.has(id);
  const all = store.db.selectFrom('runs').select(['seq', 'id', 'workflow_id', 'status', 'finished_at']);
  let count = 0;
  await walk(order, all, 'seq', async (rows) => {
    const old = rows.filter(isOld);
    if (old.length > 0) count += await store.atomically([], ({ db }) => removeRuns(db, old, order.inUse));
  });
  return count;
}

/** Each job's latest results, which its next run and its followers read, and the causes of unfinished runs. */
async function neededRuns({ db, jobs, runs }: Store): Promise<Set<string | null | undefined>> {
  const open = await db.selectFrom('runs').select('after_run').where('status', 'in', ['queued', 'running']).execute();
  const needed = new Set<string | null | undefined>(open.map(({ after_run }) => after_run));
  for (const job of await jobs.all()) {
    for (const run of [await runs.latest(job.id), await runs.latestWithOutput(job.id), await runs.current(job)])
      needed.add(run?.id);
    await breathe();
  }
  return needed;
}

async function pruneA2aTasks(store: Store, order: PruneOrder): Promise<void> {
  const all = store.db.selectFrom('a2a_tasks');
  const old = all.select(['seq', 'id']).where('state', 'not in', OPEN_STATES).where('updated_at', '<', order.before);
  await walk(order, old, 'seq', (rows) => {
    const tasks = rows.map(({ id }) => ({ id, workflow_id: id }));
    return store.atomically([], ({ db }) => removeRuns(db, tasks, order.inUse, 'a2a_tasks'));
  });
  await store.db.deleteFrom('a2a_pushes').where('task', 'not in', all.select('id')).execute();
}

function pruneNotices({ db }: Store, order: PruneOrder): Promise<void> {
  const old = db
    .selectFrom('notices')
    .select('seq')
    .where('state', 'in', ['told', 'dismissed', 'expired'])
    .where('created_at', '<', order.before);
  return walk(order, old, 'seq', (rows) => {
    const seqs = rows.map(({ seq }) => seq);
    return db.deleteFrom('notices').where('seq', 'in', seqs).execute();
  });
}

/** A webhook's event, and a question that unattended work asked, are deliveries that are their own source. */
function pruneStandalone({ db }: Store, order: PruneOrder): Promise<void> {
  const old = db
    .selectFrom('deliveries')
    .leftJoin('prompts', 'prompts.id', 'deliveries.id')
    .select(['deliveries.seq', 'deliveries.id', 'workflow_id'])
    .whereRef('source', '=', 'deliveries.id')
    .where((is) => is('target', 'like', 'webhook:%').or('outcome', 'is not', null))
    .where('status', '!=', 'pending')
    .where('deliveries.created_at', '<', order.guardsBefore);
  return walk(order, db.selectFrom(old.as('old')).selectAll(), 'seq', async (rows) => {
    const isFree = (id: string): boolean => !order.inUse.has(id) && !order.inUse.has(`${id}.outcome`);
    const ids = rows.filter(({ id, workflow_id }) => isFree(id) && isFree(workflow_id ?? id)).map(({ id }) => id);
    if (ids.length === 0) return;
    await db.deleteFrom('deliveries').where('source', 'in', ids).where('status', '!=', 'pending').execute();
    await db.deleteFrom('prompts').where('id', 'in', ids).execute();
  });
}

/** An attempt's key starts with the id of its work. While that is open, the attempt keeps a step from repeating. */
async function pruneGuards({ db }: Store, order: PruneOrder): Promise<void> {
  const open = [
    ...(await db.selectFrom('turns').select('id').where('status', 'in', ['running', 'waiting']).execute()),
    ...(await db.selectFrom('runs').select('id').where('status', '=', 'running').execute()),
  ];
  const owners = new Set([...order.inUse, ...open.map(({ id }) => id)]);
  const isFree = (key: string): boolean =>
    !key.split('/').some((_, at, parts) => owners.has(parts.slice(0, at + 1).join('/')));
  for (const table of ['attempts', 'requests'] as const) {
    const old = db.selectFrom(table).select('key').where('at', '<', order.guardsBefore);
    await walk(order, old, 'key', async (rows) => {
      const keys = rows.map(({ key }) => key).filter(isFree);
      if (keys.length > 0) await db.deleteFrom(table).where('key', 'in', keys).execute();
    });
  }
}
