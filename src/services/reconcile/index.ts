// Temporal and the store are two databases, and either can be lost, put back or edited. This notices, and mends it.

import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Revival } from '../../domain/status/status';
import { plural } from '../../domain/text';
import { MINUTE, SECOND } from '../../domain/time/duration';
import { indexSignal } from '../../domain/workflows/messages';
import { hasSearchAttributes, refresh, signal } from '../../temporal/calls';
import type { Core } from '../core';
import { alert, INCIDENT, tellOnce } from '../deliveries/deliveries';
import { findOverdue } from '../status/overdue';
import { reconcileA2a } from './a2a';
import { reconcileBackground } from './background';
import { reconcileChats } from './chats';
import { reconcileDeliveries } from './deliveries';
import { reconcileFollowUps } from './follow-ups';
import { reconcileJobs } from './jobs';
import { freshMemory, type Memory, Pass } from './pass';

const LOOK_EVERY_MS = 10 * SECOND;
/** A pass reads all open work, so the more there is, the rarer it comes unless something is overdue. */
const REST_PER_RECORD_MS = 30;
const MAX_REST_MS = 5 * MINUTE;
const LATE_AFTER_MS = 5 * SECOND;
/** In a backlog many workflows are late, and every signal would add to the backlog. */
const MAX_REFRESHED = 20;
const MAX_INDEXED = 50;
const LISTED = 10;

/** On request. What looks wrong but may be transient is checked again after a moment. */
export async function revive(core: Core, gone?: string): Promise<Revival> {
  const memory = { ...freshMemory(), gone };
  const passes = [await reconcile(core, memory)];
  if (memory.suspects?.size) passes.push(await delay(2 * SECOND).then(() => reconcile(core, memory)));
  return { revived: passes.flatMap(({ revived }) => revived), mended: passes.flatMap(({ mended }) => mended) };
}

/** At the start, and then for as long as Belfry runs. */
export async function keepReconciled(core: Core, until: AbortSignal): Promise<void> {
  const memory = freshMemory();
  for (let dueAt = 0; !until.aborted; ) {
    try {
      if (performance.now() >= dueAt || (await lateWorkflows(core)).length > 0) {
        const { size } = await reconcile(core, memory);
        dueAt = memory.suspects?.size ? 0 : performance.now() + Math.min(size * REST_PER_RECORD_MS, MAX_REST_MS);
      }
    } catch (error) {
      if (!until.aborted) core.log.warn({ error }, 'Could not compare the store with Temporal');
    }
    await delay(LOOK_EVERY_MS, undefined, { signal: until }).catch(() => {});
  }
}

async function reconcile(core: Core, memory: Memory): Promise<Pass> {
  const pass = new Pass(core, memory);
  await pass.begin();
  try {
    for (const part of [
      reconcileFollowUps,
      reconcileJobs,
      reconcileChats,
      reconcileBackground,
      reconcileA2a,
      reconcileDeliveries,
      refreshLate,
      index,
    ])
      await part(pass);
    pass.end();
  } finally {
    await tell(pass);
  }
  return pass;
}

async function lateWorkflows({ store, config }: Core): Promise<{ id: string; key: string }[]> {
  const late = await findOverdue(store, config.settings, Date.now() - LATE_AFTER_MS);
  return late.flatMap(({ workflowId: id, dueMs }) => (id ? { id, key: `${id} ${dueMs}` } : []));
}

/** A workflow that runs, yet is late, may be waiting for a time that the owner has changed, or for an answer that was lost. */
async function refreshLate(pass: Pass): Promise<void> {
  const { core } = pass;
  let count = 0;
  for (const { id, key } of await lateWorkflows(core)) {
    if (pass.revived.includes(id) || !pass.isNew(key)) continue;
    await refresh(core, id);
    if (++count >= MAX_REFRESHED) return;
  }
}

/** For workflows from Belfry 0.1.0, or from before the cluster had the attributes. A few at each pass, as none is urgent. */
async function index({ core, unindexed }: Pass): Promise<void> {
  if (unindexed.length === 0 || !(await hasSearchAttributes(core))) return;
  for (const id of unindexed.slice(0, MAX_INDEXED)) await signal(core, id, indexSignal);
}

async function tell({ core, mended }: Pass): Promise<void> {
  if (mended.length === 0) return;
  for (const what of mended) core.log.warn({ what }, 'Mended what Temporal and the store disagreed on');
  const rest = mended.length > LISTED ? [`and ${mended.length - LISTED} more, which belfry logs shows`] : [];
  const lines = [...mended.slice(0, LISTED), ...rest].map((line) => `- ${line}`);
  const opening = `Temporal and the store disagreed, as after a lost database, a move to a cluster or a terminated workflow. Belfry has mended ${plural(mended.length, 'thing')}:`;
  // It names work of any chat, so it is kept out of searches.
  const content = alert('Mended', [opening, ...lines].join('\n'), { private: true, can_wait: true });
  const target = core.config.settings.default_chat;
  await tellOnce(core, { id: `mended.${randomUUID()}`, source: INCIDENT, target, content });
}
