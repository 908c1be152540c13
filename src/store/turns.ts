import type { Ending, Turn } from '../domain/turns/turn';
import { now, Records } from './records';

export interface StoredTurn extends Turn {
  status: 'running' | Ending['kind'];
}

export class Turns extends Records {
  async add(turn: Turn): Promise<void> {
    await this.db
      .insertInto('turns')
      .values({ ...turn, rights: JSON.stringify(turn.rights), status: 'running', started_at: now() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  find(id: string): Promise<StoredTurn | undefined> {
    return this.db.selectFrom('turns').selectAll().where('id', '=', id).executeTakeFirst();
  }

  get(id: string): Promise<StoredTurn> {
    return this.db.selectFrom('turns').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
  }

  /** The turns of one follow-up or run, oldest first. */
  causedBy(source: string): Promise<StoredTurn[]> {
    return this.db.selectFrom('turns').selectAll().where('source', '=', source).orderBy('seq').execute();
  }

  /** The user's last turns in a chat since its last review, oldest first. */
  async unreviewed(chat: string, limit: number): Promise<StoredTurn[]> {
    const turns = this.db.selectFrom('turns').selectAll().where('chat', '=', chat).orderBy('seq', 'desc');
    const review = await turns.where('kind', '=', 'review').limit(1).executeTakeFirst();
    const since = turns.where('kind', '=', 'chat').where('seq', '>', review?.seq ?? 0);
    return (await since.limit(limit).execute()).reverse();
  }

  /** The last turns of a transcript, oldest first. Silent beats, which leave nothing in it, do not count. */
  async latestIn(transcript: string, limit: number): Promise<StoredTurn[]> {
    const kept = this.db.selectFrom('entries').select('turn').where('transcript', '=', transcript);
    const turns = this.db.selectFrom('turns').selectAll().where('id', 'in', kept);
    return (await turns.orderBy('seq', 'desc').limit(limit).execute()).reverse();
  }

  /** The later turns of the same transcript, oldest first. */
  async after(id: string): Promise<StoredTurn[]> {
    const turn = await this.db
      .selectFrom('turns')
      .select(['transcript', 'seq'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (!turn) return [];
    const later = this.db.selectFrom('turns').selectAll().where('seq', '>', turn.seq);
    return later.where('transcript', '=', turn.transcript).orderBy('seq').execute();
  }

  runningIn(transcript: string): Promise<StoredTurn[]> {
    return this.db
      .selectFrom('turns')
      .selectAll()
      .where('transcript', '=', transcript)
      .where('status', '=', 'running')
      .execute();
  }

  async end(id: string, status: Ending['kind']): Promise<void> {
    await this.db.updateTable('turns').set({ status }).where('id', '=', id).execute();
  }
}
