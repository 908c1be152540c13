import type { Fact } from '../domain/memory/memory';
import { now, Records } from './records';

export class Facts extends Records {
  /** Oldest first. The budget keeps them few. */
  all(): Promise<Fact[]> {
    return this.db.selectFrom('facts').select(['id', 'text', 'updated_at']).orderBy('seq').execute();
  }

  /** Null forgets it. */
  async set(id: string, text: string | null): Promise<void> {
    if (text === null) await this.db.deleteFrom('facts').where('id', '=', id).execute();
    else {
      const row = { text, updated_at: now() };
      await this.db
        .insertInto('facts')
        .values({ id, ...row })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
        .execute();
    }
    this.changed('memory', id);
  }
}
