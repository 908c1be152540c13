import type { Selectable } from 'kysely';
import type { PushRef } from '../domain/a2a/plans';
import {
  type A2aTaskQuery,
  OPEN_STATES,
  type PushTarget,
  type StoredTask,
  type TaskMessage,
  type TaskState,
} from '../domain/a2a/task';
import { digest } from '../domain/ids';
import type { Page, PageQuery } from '../domain/page';
import { countRows, now, pageBySeq, RecordsById, readable, readCursor, storable, toPage } from './records';
import type { Tables } from './tables';

type Row = StoredTask & { seq: number };
type Progress = Partial<Pick<StoredTask, 'given' | 'rounds' | 'opening' | 'wait' | 'due_at'>>;

export interface TaskFilter extends PageQuery {
  context?: string;
  state?: string;
  changedSince?: string;
}

export class A2aTasks extends RecordsById<'a2a_tasks', Row> {
  protected readonly table = 'a2a_tasks';

  async add(task: Pick<StoredTask, 'id' | 'caller' | 'caller_name' | 'context'>, first: TaskMessage): Promise<void> {
    const times = { due_at: now(), created_at: now(), updated_at: now() };
    const start = { state: 'submitted' as const, given: 0, rounds: 0, revision: 1 };
    await this.insertOnce('a2a_tasks', { ...task, ...times, ...start, history: JSON.stringify([first]) });
    this.changed('a2a_task', task.id);
  }

  /** What the caller does not see. */
  update(id: string, { wait, opening, ...rest }: Progress): Promise<void> {
    const texts = { wait: wait && JSON.stringify(wait), opening: opening && storable(opening) };
    return this.updateById('a2a_tasks', id, { ...rest, ...texts });
  }

  /** What the caller sees, and is notified of. Belongs in a transaction that locks the task. */
  async show({ id, history, revision }: StoredTask, state: TaskState, message?: TaskMessage): Promise<void> {
    const change = { state, history: message && JSON.stringify([...history, message]) };
    await this.updateById('a2a_tasks', id, { ...change, revision: revision + 1, updated_at: now() });
    await this.db
      .updateTable('a2a_pushes')
      .set({ owed: revision + 1 })
      .where('task', '=', id)
      .execute();
    this.changed('a2a_task', id);
  }

  async revisionOf(id: string): Promise<number | undefined> {
    return (await this.db.selectFrom('a2a_tasks').select('revision').where('id', '=', id).executeTakeFirst())?.revision;
  }

  open(): Promise<Pick<StoredTask, 'id' | 'caller' | 'due_at'>[]> {
    return this.db
      .selectFrom('a2a_tasks')
      .select(['id', 'caller', 'due_at'])
      .where('state', 'in', OPEN_STATES)
      .execute();
  }

  /** Newest first. */
  list({ open, ...page }: A2aTaskQuery): Promise<Page<Row>> {
    return pageBySeq(open ? this.rows.where('state', 'in', OPEN_STATES) : this.rows, page, 'desc');
  }

  /** The last changed first. */
  async of(caller: string, filter: TaskFilter): Promise<Page<Row> & { total: number }> {
    const { context, state, changedSince, cursor, limit } = filter;
    let all = this.db.selectFrom('a2a_tasks').where('caller', '=', caller);
    if (context) all = all.where('context', '=', storable(context));
    if (state) all = all.where('state', '=', state as TaskState);
    if (changedSince) all = all.where('updated_at', '>=', changedSince);
    const last = cursor && readCursor(cursor);
    const rest = last
      ? all.where(({ eb, refTuple, tuple }) => eb(refTuple('updated_at', 'seq'), '<', tuple(last.key, last.seq)))
      : all;
    const rows = await rest
      .selectAll()
      .orderBy('updated_at', 'desc')
      .orderBy('seq', 'desc')
      .limit(limit + 1)
      .execute();
    return { ...toPage(rows, limit, ({ updated_at }) => updated_at), total: await countRows(all) };
  }
}

const keyOf = (task: string, id: string): string => `${task}/${digest(id).slice(0, 16)}`;

export class A2aPushes extends RecordsById<'a2a_pushes', Selectable<Tables['a2a_pushes']>> {
  protected readonly table = 'a2a_pushes';

  put(task: string, target: PushTarget): Promise<void> {
    return this.upsert('a2a_pushes', 'id', { id: keyOf(task, target.id), task, push: JSON.stringify(target) });
  }

  async of(task: string): Promise<PushTarget[]> {
    return (await readable(this.rows.where('task', '=', task).orderBy('seq'))).map(({ push }) => push);
  }

  async remove(task: string, id: string): Promise<void> {
    await this.db.deleteFrom('a2a_pushes').where('id', '=', keyOf(task, id)).execute();
  }

  owed(task?: string): Promise<PushRef[]> {
    const all = this.db.selectFrom('a2a_pushes').select(['id', 'owed as revision']).where('owed', 'is not', null);
    return (task ? all.where('task', '=', task) : all).$castTo<PushRef>().execute();
  }

  /** A later revision stays owed. */
  settle({ id, revision }: PushRef): Promise<void> {
    return this.updateById('a2a_pushes', id, { owed: null }, { owed: revision });
  }
}
