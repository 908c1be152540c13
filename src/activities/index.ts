import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import { isRefusal, messageOf } from '../domain/errors';
import { failDelivery } from './deliveries/fail-delivery';
import { offerNotice, retirePrompt, settlePrompt } from './deliveries/prompts';
import { checkQuiet } from './deliveries/quiet-hours';
import { send } from './deliveries/send';
import type { Deps } from './deps';
import { cancelFollowUp, closeFollowUp, moveFollowUp, openTask, saveFollowUp } from './follow-ups/follow-ups';
import { closeReminder, openReminder, settleReminder } from './follow-ups/reminders';
import { reportFollowUp } from './follow-ups/report';
import { checkUntil } from './follow-ups/until';
import { closeRun } from './jobs/close-run';
import { draftScript, failConversion, switchToDraft, tryDraft, withdrawDraft } from './jobs/conversions';
import { runJobGates } from './jobs/job-gates';
import { changeJob, orderRun, saveJob, startFollower } from './jobs/jobs';
import { placeOfTurn, planPlace, requestPlace } from './jobs/places';
import { prune } from './jobs/prune';
import { openRun, openRunTurn } from './jobs/runs';
import { checkJobMonitor, runJobScript } from './jobs/scripts';
import { findVanished, tickJob } from './jobs/ticks';
import { checkBeat } from './rounds/beat-gate';
import { closeBeatTurn, joinTurn, openBeatTurn } from './rounds/beat-turns';
import { judge, nextGate, runGate } from './rounds/goal-checks';
import { closeGoalTurn, isGoalBlocked, openGoalTurn } from './rounds/goal-turns';
import { changeGoal, closeGoalRound, planGoalRound } from './rounds/goals';
import { changeHeartbeat, closeBeat, planBeat } from './rounds/heartbeats';
import { requestTurn } from './rounds/rounds';
import { callModel } from './turns/call-model';
import { callTool } from './turns/call-tool';
import { closeChatTurn, openChatTurn } from './turns/chat-turns';
import { compact } from './turns/compact';
import { questionPromise } from './turns/promise-check';
import { receiveFile } from './turns/receive-file';
import { closeReview, openReview, openReviewIfDue } from './turns/reviews';
import { closeTurn } from './turns/turns';

const VERBS = {
  callModel,
  callTool,
  cancelFollowUp,
  changeGoal,
  changeHeartbeat,
  changeJob,
  checkBeat,
  checkJobMonitor,
  checkQuiet,
  checkUntil,
  closeBeat,
  closeBeatTurn,
  closeChatTurn,
  closeFollowUp,
  closeGoalRound,
  closeGoalTurn,
  closeReminder,
  closeReview,
  closeRun,
  closeTurn,
  compact,
  draftScript,
  failConversion,
  failDelivery,
  findVanished,
  isGoalBlocked,
  joinTurn,
  judge,
  moveFollowUp,
  nextGate,
  offerNotice,
  openBeatTurn,
  openChatTurn,
  openGoalTurn,
  openReminder,
  openReview,
  openReviewIfDue,
  openRun,
  openRunTurn,
  openTask,
  orderRun,
  placeOfTurn,
  planBeat,
  planGoalRound,
  planPlace,
  prune,
  questionPromise,
  receiveFile,
  reportFollowUp,
  requestPlace,
  requestTurn,
  retirePrompt,
  runGate,
  runJobGates,
  runJobScript,
  saveFollowUp,
  saveJob,
  send,
  settlePrompt,
  settleReminder,
  startFollower,
  switchToDraft,
  tickJob,
  tryDraft,
  withdrawDraft,
};

type Verbs = typeof VERBS;
export type Activities = { [Name in keyof Verbs]: (input: Parameters<Verbs[Name]>[1]) => ReturnType<Verbs[Name]> };

export function createActivities(deps: Deps): Activities {
  const bind =
    (verb: (deps: Deps, input: never) => Promise<unknown>) =>
    (input: never): Promise<unknown> =>
      verb(deps, input).catch((error: unknown) => {
        throw forHistory(deps, error);
      });
  return Object.fromEntries(Object.entries(VERBS).map(([name, verb]) => [name, bind(verb)])) as Activities;
}

/** A refusal is final, anything else is tried again, and neither takes a key into a history. */
function forHistory({ log, redact }: Deps, error: unknown): TemporalFailure {
  if (error instanceof TemporalFailure) return error;
  const message = redact(messageOf(error));
  if (isRefusal(error)) return ApplicationFailure.nonRetryable(message, error.code);
  log.warn({ error }, 'An activity failed, and will be tried again');
  return ApplicationFailure.retryable(message);
}
