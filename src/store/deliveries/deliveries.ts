import type { Selectable, Updateable } from 'kysely';
import { type Content, type Delivery, WITHDRAWN } from '../../domain/deliveries/delivery';
import { WITHDRAWN_UNCONFIRMED } from '../../domain/follow-ups/doubt';
import { whyHere } from '../../domain/people/reach';
import { totalOf } from '../../domain/status/metrics';
import { countRows, flag, now, RecordsById, readable } from '../records';
import { raiseTotals } from '../status/totals';
import type { Tables } from '../tables';

const RECENT = 500;

export type StoredDelivery = Selectable<Tables['deliveries']>;

export interface NewDelivery {
  id: string;
  /** The message, follow-up or run that it comes from. */
  source: string;
  target: string;
  content: Content;
}

export function presentDelivery(delivery: StoredDelivery): Delivery {
  const { id, target, status, message_ids, held_until, delivered_at } = delivery;
  const error = delivery.error === WITHDRAWN && delivery.unconfirmed ? WITHDRAWN_UNCONFIRMED : delivery.error;
  const { kind, diverted } = delivery.content;
  const why = diverted && diverted.home !== target ? whyHere(diverted).slice(1, -1) : null;
  return { id, kind, target, status, message_ids, error, held_until, delivered_at, diverted: why };
}

export class Deliveries extends RecordsById<'deliveries', StoredDelivery> {
  protected readonly table = 'deliveries';

  async add({ content, ...delivery }: NewDelivery): Promise<void> {
    await this.insertOnce('deliveries', {
      ...delivery,
      content: JSON.stringify(content),
      status: 'pending',
      message_ids: '[]',
      late: 0,
      created_at: now(),
    });
  }

  async from(sources: string[]): Promise<StoredDelivery[]> {
    if (sources.length === 0) return [];
    return readable(this.rows.where('source', 'in', sources).orderBy('seq'));
  }

  /** Oldest first, damaged ones included. */
  pending(): Promise<StoredDelivery[]> {
    return this.rows.where('status', '=', 'pending').orderBy('seq').execute();
  }

  /** How the deliveries of a job's newest runs have fared, run by run. Runs that sent nothing do not count. */
  async ofLastRuns(jobId: string, count: number): Promise<Pick<Delivery, 'target' | 'status' | 'error'>[][]> {
    const runs = await this.db
      .selectFrom('runs')
      .select('id')
      .where('job_id', '=', jobId)
      .where('status', '=', 'succeeded')
      .where('reason', 'is', null)
      .where('trigger', '!=', 'dry_run')
      .orderBy('seq', 'desc')
      .limit(count)
      .execute();
    const all = (await this.from(runs.map(({ id }) => id))).filter(({ content }) => content.kind === 'result');
    return runs.map(({ id }) => all.filter(({ source }) => source === id)).filter((own) => own.length > 0);
  }

  async since(source: string, instant: string): Promise<StoredDelivery[]> {
    const own = this.rows.where('source', '=', source);
    return readable(own.where('created_at', '>', instant).orderBy('seq'));
  }

  newestTo(target: string, count: number): Promise<StoredDelivery[]> {
    const all = this.rows;
    return readable(all.where('target', '=', target).orderBy('seq', 'desc').limit(count));
  }

  /** The one of a chat's latest that its channel sent under this receipt. */
  async sentAs(target: string, receipt: string): Promise<StoredDelivery | undefined> {
    return (await this.newestTo(target, RECENT)).find(({ message_ids }) => message_ids.includes(receipt));
  }

  /** Fixes what is sent, so that every attempt splits the same text into the same parts. */
  finalise(id: string, content: Content, late: boolean): Promise<void> {
    return this.update(id, { late: flag(late), content: JSON.stringify(content) });
  }

  /** It begins anew at another target. Gives false if it has been sent, withdrawn or diverted meanwhile. */
  async divert({ id, target: from }: StoredDelivery, target: string, content: Content): Promise<boolean> {
    const change = { target, content: JSON.stringify(content), message_ids: '[]', retry_at: null };
    await this.updateById('deliveries', id, change, { status: 'pending', target: from });
    this.changed('delivery', id);
    const stored = await this.get(id);
    return stored.status === 'pending' && stored.target === target;
  }

  saveReceipts(id: string, receipts: readonly string[]): Promise<void> {
    return this.update(id, { message_ids: JSON.stringify(receipts) });
  }

  /** The delivery stays pending; whoever looks can see what holds it up. */
  noteError(id: string, error: string, retry_at: string, mayHaveArrived = false): Promise<void> {
    return this.update(id, { error, retry_at, ...(mayHaveArrived && { unconfirmed: 1 }) });
  }

  hold(id: string, held_until: string | null): Promise<void> {
    return this.update(id, { held_until });
  }

  /** How many deliveries to the same target are in line before this one. */
  countPendingBefore({ seq, target }: StoredDelivery): Promise<number> {
    const pending = this.db.selectFrom('deliveries').where('status', '=', 'pending');
    return countRows(pending.where('target', '=', target).where('seq', '<', seq));
  }

  countPending(): Promise<number> {
    return countRows(this.db.selectFrom('deliveries').where('status', '=', 'pending'));
  }

  markDelivered(id: string): Promise<void> {
    return this.update(id, { status: 'delivered', error: null, delivered_at: now() });
  }

  markFailed(id: string, error: string): Promise<void> {
    return this.update(id, { status: 'failed', error });
  }

  /** Takes back what has not gone out of one follow-up. */
  async withdraw(source: string): Promise<void> {
    const own = this.db.selectFrom('deliveries').select(['id', 'error', 'held_until']).where('source', '=', source);
    for (const { id, error, held_until } of await own.where('status', '=', 'pending').execute()) {
      // With no error yet, its first try is under way, or was cut off by a crash.
      await this.update(id, { status: 'failed', error: WITHDRAWN, ...(!error && !held_until && { unconfirmed: 1 }) });
    }
  }

  private async update(id: string, change: Updateable<Tables['deliveries']>): Promise<void> {
    // One that was withdrawn while it was in flight has arrived all the same.
    const from: Delivery['status'][] = change.status === 'delivered' ? ['pending', 'failed'] : ['pending'];
    const open = this.db.updateTable('deliveries').where('id', '=', id).where('status', 'in', from);
    const row = await open.set(change).returning('target').executeTakeFirst();
    if (row && change.status) await raiseTotals(this.db, { [totalOf.deliveries(row.target, change.status)]: 1 });
    if (!change.message_ids) this.changed('delivery', id);
  }
}
