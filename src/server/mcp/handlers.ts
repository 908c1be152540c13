// What each MCP tool does, by the services and grant checks of the API. A model reads the answers, so they are brief.
import { randomUUID } from 'node:crypto';
import { assertMayReach, assertMaySchedule } from '../../domain/access/grants';
import { assertScope, type Caller } from '../../domain/access/scopes';
import type { Actor } from '../../domain/agent/turn';
import { describeOutcome, type Question } from '../../domain/deliveries/question';
import { invalid } from '../../domain/errors';
import { FollowUpPatch, NewFollowUp } from '../../domain/follow-ups/follow-up';
import { describeScheduled, type Scheduled } from '../../domain/follow-ups/scheduled';
import { isId } from '../../domain/ids';
import { describeJob } from '../../domain/jobs/job-text';
import { powersOf } from '../../domain/jobs/powers';
import { PageQuery } from '../../domain/page';
import { validate } from '../../domain/validate';
import { getAgenda } from '../../services/agenda/agenda';
import { announce } from '../../services/chats/chats';
import type { Core } from '../../services/core';
import { askOwner, awaitAnswer, latestQuestionsOf } from '../../services/deliveries/program-questions';
import { createFollowUp, getFollowUp } from '../../services/follow-ups/follow-ups';
import {
  cancelScheduled,
  changeScheduled,
  findRecurring,
  listScheduled,
  recurs,
  schedule,
} from '../../services/follow-ups/reminders';
import { presentJob } from '../../services/jobs/job-view';
import { getJob, listJobs } from '../../services/jobs/jobs';
import { latestRun } from '../../services/jobs/runs';
import type { ArgsOf, ToolName } from './tools';

export type Program = Extract<Caller, { kind: 'token' }>;

export type Handler<Args> = (core: Core, args: Args, caller: Program, signal: AbortSignal) => Promise<object>;

const MAX_LISTED = 100;
const RELAYED: Actor = { by: 'owner', relayed: true };

export const HANDLERS: { [Name in ToolName]: Handler<ArgsOf<Name>> } = {
  async schedule_follow_up(core, args, caller) {
    const request = validate(NewFollowUp, args);
    assertMaySchedule(caller, request, core.config.settings);
    if (recurs(core, request, RELAYED)) throw invalid('That time recurs. Use schedule_recurring_reminder.');
    return brief({ follow_up: await createFollowUp(core, request, RELAYED), job: null });
  },

  async schedule_recurring_reminder(core, request, caller) {
    assertMaySchedule(caller, request, core.config.settings);
    if (!recurs(core, request, RELAYED))
      throw invalid('That time does not recur. Give one such as "every day at 9", or use schedule_follow_up.');
    return brief(await schedule(core, request, RELAYED));
  },

  async list_follow_ups(core) {
    const listed = await listScheduled(core, RELAYED, MAX_LISTED + 1);
    return { items: listed.slice(0, MAX_LISTED).map(brief), has_more: listed.length > MAX_LISTED };
  },

  async get_follow_up(core, { id }) {
    if (isId('job', id)) {
      const job = await presentJob(core, await findRecurring(core, id, RELAYED));
      return { ...brief({ follow_up: null, job }), reminder: job.reminder };
    }
    const follow_up = await getFollowUp(core, id);
    const { task, reminder, result, error, deliveries } = follow_up;
    return { ...brief({ follow_up, job: null }), task, reminder, result, error, deliveries };
  },

  async move_follow_up(core, { id, ...args }, caller) {
    const patch = validate(FollowUpPatch, args);
    if (isId('job', id)) {
      await assertMayChangeRecurring(core, id, caller);
      if (patch.task) throw invalid('A recurring reminder stays a reminder. Give its words as reminder.');
    } else assertMaySchedule(caller, await getFollowUp(core, id), core.config.settings);
    return brief(await changeScheduled(core, id, patch, RELAYED));
  },

  async cancel_follow_up(core, { id }, caller) {
    if (isId('job', id)) await assertMayChangeRecurring(core, id, caller);
    return { ...brief(await cancelScheduled(core, id, RELAYED)), status: 'cancelled' };
  },

  get_agenda: (core, query) => getAgenda(core, query),

  async list_jobs(core, query) {
    const page = await listJobs(core, validate(PageQuery, query));
    return { ...page, items: page.items.map((job) => ({ id: job.id, name: job.name, summary: describeJob(job) })) };
  },

  async get_job_output(core, { job }) {
    const { job_name, status, output, error, reason, finished_at } = await latestRun(core, await getJob(core, job));
    return { job_name, status, output, error, reason, finished_at };
  },

  async send_message(core, message, caller) {
    if (message.chat) assertMayReach(caller, message.chat, core.config.settings);
    const { id, target, status } = await announce(core, message, randomUUID());
    return { id, target, status };
  },

  async ask_owner(core, { question, wait_seconds }, caller, signal) {
    const id = await askOwner(core, caller, question);
    return answerOf(await awaitAnswer(core, caller, id, wait_seconds * 1000, signal));
  },

  async get_answer(core, { id, wait_seconds }, caller, signal) {
    if (id) return answerOf(await awaitAnswer(core, caller, id, wait_seconds * 1000, signal));
    return { items: (await latestQuestionsOf(core, caller)).map((each) => ({ ...answerOf(each), asked: each.text })) };
  },
};

/** Of all jobs, a program may change only a reminder that does no more than it could have asked for itself. */
async function assertMayChangeRecurring(core: Core, id: string, caller: Program): Promise<void> {
  const { definition } = await findRecurring(core, id, RELAYED);
  for (const power of powersOf(definition)) assertScope(caller, 'admin', `A reminder with ${power}`);
  for (const target of definition.deliver) assertMayReach(caller, target, core.config.settings);
}

function brief(scheduled: Scheduled): object {
  const { follow_up, job } = scheduled;
  return {
    id: follow_up?.id ?? job?.id,
    status: follow_up?.status ?? job?.state,
    due_at: follow_up?.due_at ?? job?.next_run_at,
    goes_to: job?.deliver ?? [follow_up?.chat],
    summary: describeScheduled(scheduled),
  };
}

function answerOf({ id, outcome, answer, expires_at }: Question): object {
  if (!outcome) return { id, status: 'waiting', expires_at };
  if (outcome === 'answer') return { id, status: 'answered', answer };
  return { id, status: 'unanswered', reason: describeOutcome('question', outcome) };
}
