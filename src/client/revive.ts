import type { Workflow } from '@temporalio/common';
import { dueOf } from '../domain/follow-ups/follow-up';
import { allPages } from '../domain/paging';
import type { Revival } from '../domain/status';
import type { followUp } from '../workflows/follow-up';
import { type Start, startUnlessRunning } from './calls';
import type { Core } from './core';
import { followUpStart } from './follow-ups';
import { goalStart } from './goals';
import { heartbeatStart } from './heartbeats';
import { revivalOf } from './jobs';

/** Starts, from the store, every waiting promise that has no workflow: after a move to another Temporal, or its loss. */
export async function revive(core: Core): Promise<Revival> {
  const { jobs, heartbeats, goals } = core.store;
  const starts = [
    ...(await waitingFollowUps(core)),
    ...(await jobs.all()).filter(({ state }) => state === 'scheduled').map(revivalOf),
    ...(await heartbeats.list()).map(({ chat }) => heartbeatStart(chat)),
    ...(await goals.list()).filter(({ state }) => state !== 'done').map(({ chat }) => goalStart(chat)),
  ];
  const revived: string[] = [];
  for (const start of starts) if (await startUnlessRunning<Workflow>(core, start)) revived.push(start.workflowId);
  return { revived };
}

async function waitingFollowUps({ store, hostQueue }: Core): Promise<Start<typeof followUp>[]> {
  const { items } = await allPages((page) => store.followUps.list({ ...page, status: 'waiting' }));
  return items.map(({ id, kind, text, chat, due_at, timezone, created_by, until, repeat, rights, sends }) => {
    const plan = { id, kind, text, chat, due_at, timezone, created_by, until, repeat, rights, host_queue: hostQueue };
    return { ...followUpStart(plan), args: [plan, { due: dueOf(due_at, timezone), sends, hooked: false }] };
  });
}
