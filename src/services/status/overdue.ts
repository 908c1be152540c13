// Compares what is due with what has happened. Work that waits for a reason is not overdue: quiet hours, an answer,
// a free permit, a model, a budget, its sub-agents or commands, or the turn before it.

import { isParked, isScheduled, isSession, WAITING_FOR } from '../../domain/agent/turn';
import { isChat } from '../../domain/chats/chat-address';
import { wantedTurn } from '../../domain/chats/round';
import { timeoutOf } from '../../domain/jobs/job-definition';
import type { Settings } from '../../domain/settings/settings';
import type { Status } from '../../domain/status/status';
import { excerpt } from '../../domain/text';
import { DAY, durationMs, MINUTE } from '../../domain/time/duration';
import { formatInstant } from '../../domain/time/format';
import { workflowId, workflowOfTurn } from '../../domain/workflows/ids';
import type { RunningTurn } from '../../store/agent/turns';
import type { StoredDelivery } from '../../store/deliveries/deliveries';
import type { StoredFollowUp } from '../../store/follow-ups/follow-ups';
import type { StoredRun } from '../../store/jobs/runs';
import type { Store } from '../../store/store';

export const OVERDUE_AFTER_MS = 2 * MINUTE;
/** The judge's three tries. */
const JUDGING_MS = 30 * MINUTE;
const RECEIVING_MS = 5 * MINUTE;

export interface Overdue {
  /** Capitalised, as the subject of a sentence. */
  what: string;
  dueMs: number;
  /** The workflow that should have acted, if it is known. */
  workflowId?: string;
  job_id?: string;
  /** What its channel says, for a message that keeps failing. */
  cause?: string;
}

interface Snapshot {
  store: Store;
  settings: Settings;
  /** Only what was due before this matters. */
  by: string;
  /** Time with Belfry down is not working time. */
  upSince: string;
  turns: RunningTurn[];
  /** The heartbeats and goals whose turn waits for its sub-agents or commands. */
  waiting: Set<string>;
  deliveries: StoredDelivery[];
  /** The workflows that wait for a tap. */
  asking: Set<string>;
}

const latest = (...instants: (string | null | undefined)[]): number =>
  Math.max(...instants.map((instant) => (instant ? Date.parse(instant) : 0)));

/** All that should have happened by an instant and has not, longest overdue first. */
export async function findOverdue(store: Store, settings: Settings, byMs: number, upSinceMs = 0): Promise<Overdue[]> {
  const snapshot: Snapshot = {
    store,
    settings,
    by: new Date(byMs).toISOString(),
    upSince: new Date(upSinceMs).toISOString(),
    turns: await store.turns.running(),
    waiting: new Set((await store.turns.setAside()).map(({ source }) => source)),
    deliveries: await store.deliveries.pending(),
    asking: new Set((await store.questions.open()).map(({ workflow_id }) => workflow_id)),
  };
  const found: Overdue[] = [];
  for (const find of [followUps, jobs, runs, turns, background, messages, heartbeats, goals, deliveries, a2aTasks])
    found.push(...(await find(snapshot)));
  return found.filter(({ dueMs }) => dueMs < byMs).sort((a, b) => a.dueMs - b.dueMs);
}

/** The rest of a sentence that begins with `what`, or with "It". */
export function describeOverdue({ dueMs, cause }: Overdue, zone: string): string {
  const when = formatInstant(dueMs, zone);
  return cause ? `has been held up since ${when}: ${cause}` : `is overdue: it was due on ${when}.`;
}

async function followUps({ store, settings, by, deliveries }: Snapshot): Promise<Overdue[]> {
  const sending = new Set(deliveries.map(({ source }) => source));
  return (await store.followUps.dueBy(by))
    .filter(({ id }) => !sending.has(id))
    .map((followUp) => ({
      what: `${followUp.kind === 'task' ? 'Task' : 'Reminder'} ${followUp.id} ("${excerpt(followUp.text, 40)}")`,
      dueMs: nextStepOf(followUp, settings),
      workflowId: workflowId.followUp(followUp.id),
    }));
}

/** One that waits for a condition is due at its next check, or at its deadline. */
function nextStepOf({ due_at, until, sends, checked_at }: StoredFollowUp, { tools }: Settings): number {
  if (!until || sends > 0) return Date.parse(due_at);
  if (until.hook) return checked_at ? latest(due_at, checked_at) : Date.parse(due_at) + durationMs(until.timeout);
  return latest(due_at, checked_at) + durationMs(until.every) + durationMs(tools.timeout);
}

async function jobs({ store, by }: Snapshot): Promise<Overdue[]> {
  return (await store.jobs.dueBy(by)).map(({ id, definition, next_run_at }) => ({
    what: `Job "${definition.name}"`,
    dueMs: latest(next_run_at),
    workflowId: workflowId.job(id),
    job_id: id,
  }));
}

async function runs({ store, settings, upSince, turns, asking }: Snapshot): Promise<Overdue[]> {
  const open = await store.runs.open();
  const overdue = ({ id, job_id, job_name, workflow_id }: StoredRun, dueMs: number): Overdue => ({
    what: `Run ${id} of job "${job_name}"`,
    dueMs,
    workflowId: workflow_id,
    job_id,
  });
  const running = open.filter(({ status }) => status === 'running');
  const working: Overdue[] = [];
  let holders = 0;
  for (const run of running) {
    const turn = turns.find(({ source }) => source === run.id);
    if (turn && (isParked(turn) || turn.waiting_for === WAITING_FOR.work || asking.has(workflowId.session(turn.id))))
      continue;
    holders++;
    if (turn?.waiting_for) continue;
    const job = await store.jobs.findReadable(run.job_id);
    const timeout = job ? timeoutOf(job.definition, settings) : settings.cron.timeout;
    const steppedMs = latest(upSince, run.started_at, await store.turns.lastStepOf(run.id));
    working.push(overdue(run, steppedMs + durationMs(timeout)));
  }

  const permits = settings.cron.max_concurrent_runs;
  // With more running than there are permits, as after a lost temporal.db, any one may only be waiting for the others.
  if (holders > permits) return working.sort((a, b) => b.dueMs - a.dueMs).slice(0, 1);
  const busyJobs = new Set(running.map(({ job_id }) => job_id));
  const next = holders < permits && open.find(({ job_id }) => !busyJobs.has(job_id));
  return next ? [...working, overdue(next, latest(next.slot, await store.runs.lastEndBefore(next.seq)))] : working;
}

/** A turn gives up by itself when its time is over, so one that has not is stuck. */
async function turns({ store, settings, by, upSince, turns: running, asking }: Snapshot): Promise<Overdue[]> {
  // A task's turn is opened before its session starts, which a backlog can hold up for long.
  const notBegun = new Map((await store.turns.tasksNotBegun(by)).map(({ id, due_at }) => [id, due_at]));
  return running.flatMap(({ id, kind, chat, waiting_for, started_at, stepped_at }) => {
    const isAsking = asking.has(workflowOfTurn({ id, kind, chat }));
    if (kind === 'run' || kind === 'review' || kind === 'sub_agent' || waiting_for || isAsking) return [];
    const [what, timeout] = isScheduled({ kind })
      ? [`Task ${id}`, settings.follow_ups.timeout]
      : [`The turn in ${chat}`, settings.agent.turn_timeout];
    if (notBegun.has(id)) return { what, dueMs: latest(upSince, notBegun.get(id)) };
    return { what, dueMs: latest(upSince, started_at, stepped_at) + durationMs(timeout) };
  });
}

/** A sub-agent gives up by itself too, and a command is killed at its deadline. */
async function background({ store, upSince, turns, asking }: Snapshot): Promise<Overdue[]> {
  return (await store.background.open()).flatMap(({ id, kind, status, started_at, time_ms }) => {
    const turn = turns.find((each) => each.id === id);
    if (status !== 'running' || turn?.waiting_for || asking.has(workflowId.sub_agent(id))) return [];
    if (kind !== 'sub_agent')
      return {
        what: kind === 'command' ? `The end of command ${id}` : `The answer to call ${id}`,
        dueMs: Math.max(latest(upSince), latest(started_at) + time_ms),
      };
    return { what: `Sub-agent ${id}`, dueMs: latest(upSince, started_at, turn?.stepped_at) + (turn ? time_ms : 0) };
  });
}

async function a2aTasks({ store, by }: Snapshot): Promise<Overdue[]> {
  return (await store.a2aTasks.open()).flatMap(({ id, due_at }) =>
    due_at && due_at <= by ? { what: `Task ${id}`, dueMs: latest(due_at), workflowId: workflowId.a2aTask(id) } : [],
  );
}

/** A chat takes one turn at a time. The next waits for the reply to the last, and is due from that turn's last step. */
function isBusy({ turns, deliveries }: Snapshot, chat: string): boolean {
  return (
    turns.some((turn) => turn.chat === chat && !isSession(turn)) ||
    deliveries.some(({ id, target }) => target === chat && id.endsWith('.reply'))
  );
}

async function messages(snapshot: Snapshot): Promise<Overdue[]> {
  const found = new Map<string, Overdue>();
  for (const { chat, created_at, awaitsFile } of await snapshot.store.messages.unanswered()) {
    if (found.has(chat) || isBusy(snapshot, chat)) continue;
    const dueMs = latest(created_at, await snapshot.store.turns.lastStepIn(chat)) + (awaitsFile ? RECEIVING_MS : 0);
    found.set(chat, { what: `The answer in ${chat}`, dueMs });
  }
  return [...found.values()];
}

async function heartbeats(snapshot: Snapshot): Promise<Overdue[]> {
  const found: Overdue[] = [];
  for (const { id, chat, next_beat_at, parked, script, monitor } of await snapshot.store.heartbeats.list()) {
    if (!next_beat_at || next_beat_at > snapshot.by || parked || snapshot.waiting.has(id) || isBusy(snapshot, chat))
      continue;
    const gateMs = script || monitor ? 2 * durationMs(snapshot.settings.tools.timeout) : 0;
    const dueMs = latest(next_beat_at, await snapshot.store.turns.lastStepIn(chat)) + gateMs;
    found.push({ what: `The heartbeat of ${chat}`, dueMs, workflowId: workflowId.heartbeat(chat) });
  }
  return found;
}

async function goals(snapshot: Snapshot): Promise<Overdue[]> {
  const { store, settings } = snapshot;
  const found: Overdue[] = [];
  for (const goal of await store.goals.list()) {
    const { chat, state, parked, gates, wait_until, created_at, changed_at } = goal;
    if ((state !== 'active' && state !== 'waiting') || parked || isBusy(snapshot, chat)) continue;
    if (snapshot.waiting.has(goal.id)) continue;
    const isChecking = (await store.turns.find(wantedTurn(goal)))?.status === 'answered';
    const checkMs = isChecking ? gates.length * durationMs(settings.goals.gate_timeout) + JUDGING_MS : 0;
    const dueMs = latest(created_at, changed_at, wait_until, await snapshot.store.turns.lastStepIn(chat)) + checkMs;
    found.push({ what: `The goal of ${chat}`, dueMs, workflowId: workflowId.goal(chat) });
  }
  return found;
}

/** A webhook has days of retries. A failing chat is overdue at once, since no alert can reach its owner there. */
function deliveries({ deliveries: pending }: Snapshot): Overdue[] {
  return pending.map(({ target, error, created_at, held_until, retry_at }) => {
    const what = `A message to ${target}`;
    return error && isChat(target) && !held_until
      ? { what, dueMs: latest(created_at), cause: error }
      : { what, dueMs: latest(created_at, held_until, retry_at) + (error && !retry_at ? DAY : 0) };
  });
}

/** The work that waits for a model or for the day's budget, and goes on by itself. */
export async function findParked({ turns, runs, heartbeats, goals }: Store): Promise<Status['parked']> {
  const found: Status['parked'] = [];
  for (const { id, kind, source, waiting_for: reason } of (await turns.running()).filter(isParked)) {
    const name = kind === 'sub_agent' ? `sub-agent ${id}` : `task ${source}`;
    const what = kind === 'run' ? `job "${(await runs.find(source))?.job_name}"` : name;
    found.push({ what, reason: reason ?? '' });
  }
  for (const [kind, all] of [
    ['heartbeat', await heartbeats.list()],
    ['goal', await goals.list()],
  ] as const)
    for (const { chat, parked } of all)
      if (parked) found.push({ what: `the ${kind} of ${chat}`, reason: parked.reason });
  return found;
}
