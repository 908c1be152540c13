import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { makerOf, turnOrigin } from '../../domain/agent/policy';
import { type Actor, inherit, personOf } from '../../domain/agent/turn';
import { conflict, invalid, notFound } from '../../domain/errors';
import {
  DEFAULT_SENDS,
  type Due,
  type FollowUp,
  type FollowUpPatch,
  type FollowUpPlan,
  type FollowUpQuery,
  type NewFollowUp,
} from '../../domain/follow-ups/follow-up';
import { checkDue, checkPlan, checkText } from '../../domain/follow-ups/follow-up-limits';
import { untilOf } from '../../domain/follow-ups/until';
import { checkId, deriveId } from '../../domain/ids';
import type { Page } from '../../domain/page';
import { ME, personIn, readName, resolveTarget, THE_OWNER } from '../../domain/people/people';
import { excerpt } from '../../domain/text';
import { readMoment } from '../../domain/time/phrase';
import type { Clock } from '../../domain/time/zone';
import { asSummary, PRIORITY, workflowId } from '../../domain/workflows/ids';
import { savedUpdate } from '../../domain/workflows/messages';
import { configFor } from '../../lib/web/private-address';
import { type NewDelivery, presentDelivery } from '../../store/deliveries/deliveries';
import type { StoredFollowUp } from '../../store/follow-ups/follow-ups';
import type { Store } from '../../store/store';
import { refresh, type Start, startOnce, updateWithStart } from '../../temporal/calls';
import {
  type Core,
  clockOfActor,
  inheritanceOf,
  madeIn,
  OWNER,
  originOf,
  presentEach,
  seesAllChats,
  temporalUrl,
} from '../core';
import { orderOf, startDelivery } from '../deliveries/deliveries';
import { assertCheckable, assertReachable } from '../deliveries/targets';
import { hasReadOutside } from '../memory/authorship';
import { assertCancellable, cancelStored, type Move, moveStored, storeFollowUp } from './changes';
import { endSnooze } from './taps';

const PATIENCE_MS = 1000;
const SEND_WAIT_MS = 2000;
const SEND_POLL_MS = 50;

/** Checks a request and gives what would be stored, without storing it. */
export async function planFollowUp(core: Core, request: NewFollowUp, actor: Actor, key: string): Promise<FollowUpPlan> {
  const { settings } = core.config;
  const person = personOf(actor);
  const clock = clockOfActor(core, actor);
  const { timezone = clock.zone } = request;
  const { at, tie = null } = readMoment(request.when ?? 'now', { ...clock, zone: timezone });
  const turn = actor.by === 'agent' ? actor.turn : undefined;
  const { chat, recipients } = addresseesOf(core, request, actor);
  const plan: FollowUpPlan = {
    id: deriveId('follow-up', key),
    kind: request.task ? 'task' : 'reminder',
    text: request.task ?? request.reminder ?? '',
    chat,
    recipients,
    due_at: new Date(at).toISOString(),
    tie: request.timezone ? 'zone' : tie,
    until: request.until ? untilOf(request.until) : null,
    repeat: request.repeat ? { every: request.repeat.every, times: request.repeat.times ?? DEFAULT_SENDS } : null,
    timezone,
    created_by: actor.by,
    maker: turn && makerOf(turn),
    made_in: turn && (await madeIn(core, turn)),
    host_queue: core.hostQueue,
    rights: {
      ...inherit(await inheritanceOf(core, actor.by === 'owner' && request.chat ? { ...actor, chat } : actor)),
      ...person,
      tools: turn?.rights.tools ?? null,
      allow: request.allow ?? [],
      approvals: (actor.by === 'owner' && request.approvals) || 'refuse',
      depth: (turn?.rights.depth ?? 0) + 1,
      no_commands: runsNoCommands(actor),
      read_outside: (request.task && (await passesOnOutsideText(core, actor))) || undefined,
    },
  };
  checkPlan(plan, clock.now, settings.follow_ups);
  assertReachable(core.config, [chat, ...(recipients ?? []).map((name) => `person:${name}`)]);
  if (plan.until) assertCheckable(configFor(core.config, person), plan.until);
  return plan;
}

const runsNoCommands = (actor: Actor): true | undefined =>
  (actor.by === 'agent' ? actor.turn.rights.no_commands : actor.by === 'owner' && actor.relayed) || undefined;

/** Unattended work could otherwise hand what a page told it to a task, which has read nothing. */
async function passesOnOutsideText(core: Core, actor: Actor): Promise<boolean> {
  if (actor.by !== 'agent') return actor.by === 'owner' && Boolean(actor.relayed);
  return turnOrigin(actor.turn) !== 'owner' && hasReadOutside(core, actor.turn);
}

/** A reminder to people stays with the chat that made it, which lists it and hears who tapped Done. */
export function addresseesOf(
  core: Core,
  request: NewFollowUp,
  actor: Actor,
): Pick<FollowUpPlan, 'chat' | 'recipients'> {
  const { settings } = core.config;
  const { chat = originOf(core, actor), to = [], task } = request;
  const self = personOf(actor).person ?? THE_OWNER;
  const named = personIn(chat) ? [chat, ...to] : to;
  const names = new Set(named.map((name) => (name.toLowerCase() === ME ? self : readName(settings, name))));
  if (task || names.size === 0) return { chat: resolveTarget(chat, settings) };
  return { chat: personIn(chat) ? originOf(core, actor) : chat, recipients: [...names] };
}

/** Returns once Temporal and the store both have it. The same key gives the same follow-up. */
export async function createFollowUp(
  core: Core,
  request: NewFollowUp,
  actor: Actor,
  key: string = randomUUID(),
): Promise<FollowUp> {
  const id = deriveId('follow-up', key);
  if (!(await core.store.followUps.find(id))) {
    await start(core, await planFollowUp(core, request, actor, key));
  }
  return getFollowUp(core, id);
}

/**
 * The workflow stores the follow-up, and answers. But a task's has the lowest priority, and its maker must not wait for
 * a backlog: once Temporal has it, the row can as well be written from here. A refusal is left to the workflow.
 */
async function start(core: Core, plan: FollowUpPlan): Promise<void> {
  const saved = updateWithStart(core, { ...followUpStart(plan), once: true }, savedUpdate);
  const answered = new AbortController();
  const savedHere = delay(PATIENCE_MS, undefined, { signal: answered.signal })
    .then(() => startOnce(core, followUpStart(plan)))
    .then(() => storeFollowUp(core, plan))
    .catch(() => saved);
  await Promise.race([saved, savedHere]).finally(() => answered.abort());
}

export function followUpStart(plan: FollowUpPlan): Start<'followUp'> {
  const staticSummary = `${plan.kind === 'task' ? 'Task' : 'Reminder'}: ${asSummary(excerpt(plan.text))}`;
  const priority = plan.kind === 'task' ? PRIORITY.background : PRIORITY.first;
  return { type: 'followUp', workflowId: workflowId.followUp(plan.id), staticSummary, priority, args: [plan] };
}

export async function getFollowUp(core: Core, id: string, actor?: Actor): Promise<FollowUp> {
  const stored = await find(core, id, actor);
  return (await presenterOf(core, [stored]))(stored);
}

/** A member sees only their own. */
export async function listFollowUps(core: Core, query: FollowUpQuery, actor: Actor = OWNER): Promise<Page<FollowUp>> {
  const page = await core.store.followUps.list(query, personOf(actor).member);
  return { ...page, items: await presentEach(core, page.items, await presenterOf(core, page.items)) };
}

export async function moveFollowUp(
  core: Core,
  id: string,
  { when, task, reminder }: FollowUpPatch,
  actor: Actor,
): Promise<FollowUp> {
  const stored = await find(core, id, actor);
  const [text, other] = stored.kind === 'task' ? [task, reminder] : [reminder, task];
  if (other) throw invalid(`Follow-up ${id} is a ${stored.kind}, and stays one. Give its words as ${stored.kind}.`);
  const clock = clockOfActor(core, actor);
  // A program that named the zone goes on writing in it. A person's move is read where they are now.
  const keepsZone = stored.tie === 'zone' && actor.by === 'owner' && !actor.chat;
  const time = when ? timeOf(when, { ...clock, zone: keepsZone ? stored.timezone : clock.zone }) : undefined;
  const moved = { ...stored, ...time, created_by: actor.by };
  const { follow_ups: limits } = core.config.settings;
  if (text) checkText({ ...moved, text }, limits);
  if (when) checkDue(moved, clock.now, limits);
  const marked = task &&
    (await passesOnOutsideText(core, actor)) && {
      ...stored.rights,
      read_outside: true,
      no_commands: stored.rights.no_commands ?? runsNoCommands(actor),
    };
  await decide(core, id, async (store) => {
    await moveStored(store, id, { ...time, ...(keepsZone && { tie: 'zone' }), text });
    if (marked) await store.followUps.update(id, { rights: JSON.stringify(marked) });
    return [];
  });
  return getFollowUp(core, id);
}

function timeOf(when: string, clock: Clock): Move {
  const { at, tie = null } = readMoment(when, clock);
  return { due_at: new Date(at).toISOString(), timezone: clock.zone, tie };
}

export async function cancelFollowUp(core: Core, id: string, actor: Actor): Promise<FollowUp> {
  await find(core, id, actor);
  if (actor.by === 'agent' && actor.turn.source === id)
    throw conflict(`Follow-up ${id} is the task that you are doing. Give your answer, and it ends.`);
  await decide(core, id, async (store) => {
    await assertCancellable(store, id);
    await cancelStored(store, id);
    const stored = await store.followUps.get(id);
    return endSnooze(store, stored, stored.sends);
  });
  return getFollowUp(core, id);
}

/**
 * A send that has only just begun is given a moment to end, so that nothing arrives after the change is confirmed.
 * `change` may give messages that it has stored, which are then sent.
 */
export async function decide(
  core: Core,
  id: string,
  change: (store: Store) => Promise<Due | NewDelivery[]>,
): Promise<void> {
  const deadline = Date.now() + SEND_WAIT_MS;
  let messages = [] as Due | NewDelivery[];
  const tryNow = async (store: Store): Promise<boolean> => {
    const isSending = (await store.deliveries.from([id])).some(({ status, error }) => status === 'pending' && !error);
    if (isSending && Date.now() < deadline) return false;
    messages = await change(store);
    return true;
  };
  while (!(await core.store.atomically([id], tryNow))) await delay(SEND_POLL_MS);
  await refresh(core, workflowId.followUp(id));
  if (Array.isArray(messages))
    await Promise.all(messages.map((message) => startDelivery(core, orderOf(core, message))));
}

/** A member sees only their own. */
async function find(core: Core, id: string, actor: Actor = OWNER): Promise<StoredFollowUp> {
  const stored = await core.store.followUps.find(checkId('follow-up', id));
  const { member } = personOf(actor);
  const isSeen =
    actor.by === 'owner' ||
    ((stored?.chat === originOf(core, actor) || seesAllChats(core, actor)) && (!member || stored?.member === member));
  if (stored && isSeen) return stored;
  throw notFound(`There is no follow-up ${id}. List them to see which there are.`);
}

async function presenterOf(core: Core, rows: StoredFollowUp[]): Promise<(row: StoredFollowUp) => FollowUp> {
  const deliveries = await core.store.deliveries.from(
    rows.filter(({ status, sends }) => status !== 'waiting' || sends > 0).map(({ id }) => id),
  );
  return ({ seq, text, rights, late, revision, recipients, maker, member, ends_at, tie, ...row }) => {
    const own = deliveries.filter(({ source }) => source === row.id);
    return {
      ...row,
      task: row.kind === 'task' ? text : null,
      reminder: row.kind === 'reminder' ? text : null,
      late: late === 1 || own.some((delivery) => delivery.late === 1),
      names_zone: tie === 'zone',
      to: recipients ?? [],
      person: rights.person ?? null,
      allow: rights.allow,
      approvals: rights.approvals,
      deliveries: own.map(presentDelivery),
      temporal_url: temporalUrl(core, workflowId.followUp(row.id), row.finished_at),
    };
  };
}
