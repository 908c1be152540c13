import type { CommandQuery, Remote, Work } from '../domain/background/work';
import type { Page } from '../domain/page';
import { now, pageBySeq, RecordsById, storable } from './records';

export type StoredWork = Work & { seq: number; remote: Remote | null };
export type NewWork = Omit<Work, 'status' | 'exit_code' | 'output' | 'error' | 'told' | 'started_at' | 'finished_at'>;
export type WorkEnd = Pick<Work, 'status'> & Partial<Pick<Work, 'exit_code' | 'output' | 'error'>>;

/** The tasks of sub-agents, commands in the background, and calls to other agents. Lists are oldest first. */
export class Background extends RecordsById<'background', StoredWork> {
  protected readonly table = 'background';

  async add(work: NewWork, remote?: Remote): Promise<void> {
    await this.insertOnce('background', {
      ...work,
      text: storable(work.text),
      remote: remote && JSON.stringify(remote),
      status: 'running',
      told: 0,
      started_at: now(),
    });
    this.changed('background', work.id);
  }

  startedBy(turn: string): Promise<StoredWork[]> {
    return this.rows.where('turn', '=', turn).orderBy('seq').execute();
  }

  /** Of one run, task, heartbeat, goal or message. */
  causedBy(source: string, root?: string): Promise<StoredWork[]> {
    const all = this.rows.where('source', '=', source).orderBy('seq');
    return (root ? all.where('root', '=', root) : all).execute();
  }

  tasksOf(agent: string): Promise<StoredWork[]> {
    return this.rows.where('agent', '=', agent).orderBy('seq').execute();
  }

  /** All that runs, or whose end has yet to be told. */
  open(): Promise<StoredWork[]> {
    return this.rows.where('told', '=', 0).orderBy('seq').execute();
  }

  async running(...kinds: Work['kind'][]): Promise<StoredWork[]> {
    return (await this.open()).filter((work) => kinds.includes(work.kind) && work.status === 'running');
  }

  lastSubAgentIn(chat: string): Promise<StoredWork | undefined> {
    const own = this.rows.where('chat', '=', chat).where('kind', '=', 'sub_agent');
    return own.orderBy('seq', 'desc').limit(1).executeTakeFirst();
  }

  /** Newest first. */
  commands({ chat, ...page }: CommandQuery, maker?: string): Promise<Page<StoredWork>> {
    let query = this.rows.where('kind', '=', 'command');
    if (chat) query = query.where('chat', '=', chat);
    if (maker) query = query.where('maker', '=', maker);
    return pageBySeq(query, page, 'desc');
  }

  /** Only while it runs, so the first end stands. */
  async update(id: string, change: Partial<WorkEnd & Pick<Work, 'finished_at'>>): Promise<void> {
    const { output, error } = change;
    const texts = { output: output && storable(output), error: error && storable(error) };
    await this.updateById('background', id, { ...change, ...texts }, { status: 'running' });
    this.changed('background', id);
  }

  async saveRemote(id: string, remote: Remote): Promise<void> {
    await this.updateById('background', id, { remote: JSON.stringify(remote) });
    this.changed('background', id);
  }

  end(id: string, end: WorkEnd): Promise<void> {
    return this.update(id, { ...end, finished_at: now() });
  }

  /** For a command that could not be started. */
  async remove(id: string): Promise<void> {
    await this.db.deleteFrom('background').where('id', '=', id).execute();
  }

  async markTold(id: string): Promise<void> {
    await this.updateById('background', id, { told: 1 });
  }
}
