import { type Selectable, sql, type Updateable } from 'kysely';
import type { FollowUp, FollowUpPlan, FollowUpQuery, FollowUpStatus } from '../domain/follow-ups/follow-up';
import type { Page } from '../domain/page';
import { countRows, now, Records, readCursor, toPage } from './records';
import type { Tables } from './tables';

export type StoredFollowUp = Selectable<Tables['follow_ups']>;

export const OPEN_FOLLOW_UP: FollowUpStatus[] = ['waiting', 'running'];

export class FollowUps extends Records {
  async add({ host_queue, ...plan }: FollowUpPlan): Promise<void> {
    await this.db
      .insertInto('follow_ups')
      .values({
        ...plan,
        rights: JSON.stringify(plan.rights),
        until: JSON.stringify(plan.until),
        repeat: JSON.stringify(plan.repeat),
        status: 'waiting',
        late: 0,
        checks: 0,
        sends: 0,
        created_at: now(),
      })
      .execute();
    this.changed('follow_up', plan.id);
  }

  find(id: string): Promise<StoredFollowUp | undefined> {
    return this.db.selectFrom('follow_ups').selectAll().where('id', '=', id).executeTakeFirst();
  }

  get(id: string): Promise<StoredFollowUp> {
    return this.db.selectFrom('follow_ups').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  }

  async update(id: string, change: Updateable<Tables['follow_ups']>): Promise<void> {
    await this.db.updateTable('follow_ups').set(change).where('id', '=', id).execute();
    this.changed('follow_up', id);
  }

  /** For a write that may come late, from a worker that was frozen. */
  async updateOpen(id: string, change: Updateable<Tables['follow_ups']>): Promise<void> {
    await this.db.updateTable('follow_ups').set(change).where('id', '=', id).where('finished_at', 'is', null).execute();
    this.changed('follow_up', id);
  }

  countWaiting(): Promise<number> {
    return countRows(this.db.selectFrom('follow_ups').where('status', '=', 'waiting'));
  }

  /** Of those that have a time: one that waits for a condition has none. */
  soonest(limit: number): Promise<StoredFollowUp[]> {
    return this.db
      .selectFrom('follow_ups')
      .selectAll()
      .where('status', '=', 'waiting')
      .where((eb) => eb.or([eb(sql.ref('until'), '=', 'null'), eb('sends', '>', 0)]))
      .orderBy('due_at')
      .limit(limit)
      .execute();
  }

  waitingOfAgent(): Promise<Pick<FollowUp, 'kind' | 'until'>[]> {
    const waiting = this.db.selectFrom('follow_ups').where('status', '=', 'waiting');
    return waiting.where('created_by', '=', 'agent').select(['kind', 'until']).execute();
  }

  async waitingForHook(hook: string): Promise<StoredFollowUp[]> {
    const waiting = this.db.selectFrom('follow_ups').where('status', '=', 'waiting').where('sends', '=', 0);
    const rows = await waiting.where(sql.ref('until'), '!=', 'null').selectAll().orderBy('seq').execute();
    return rows.filter(({ until }) => until?.hook === hook);
  }

  async list({ status, chat, limit, cursor }: FollowUpQuery): Promise<Page<StoredFollowUp>> {
    const statuses = status === 'open' ? OPEN_FOLLOW_UP : status && [status];
    const after = cursor ? readCursor(cursor) : undefined;
    let query = this.db
      .selectFrom('follow_ups')
      .selectAll()
      .limit(limit + 1);
    if (statuses) query = query.where('status', 'in', statuses);
    if (chat) query = query.where('chat', '=', chat);
    if (statuses?.every((each) => OPEN_FOLLOW_UP.includes(each))) {
      if (after)
        query = query.where(({ eb, refTuple, tuple }) =>
          eb(refTuple('due_at', 'seq'), '>', tuple(after.key, after.seq)),
        );
      return toPage(await query.orderBy('due_at').orderBy('seq').execute(), limit, (row) => row.due_at);
    }
    if (after) query = query.where('seq', '<', after.seq);
    return toPage(await query.orderBy('seq', 'desc').execute(), limit);
  }
}
