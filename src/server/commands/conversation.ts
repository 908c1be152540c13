import { type Actor, personOf } from '../../domain/agent/turn';
import { commandLine, treeLines } from '../../domain/background/work-text';
import { type Chat, sharedRoomOf } from '../../domain/chats/chat-address';
import { memberOf } from '../../domain/chats/message';
import { formatCount } from '../../domain/costs/spending';
import { UsageQuery } from '../../domain/costs/usage';
import { describeSpending, summaryOf } from '../../domain/costs/usage-text';
import { describeFollowUp } from '../../domain/follow-ups/follow-up';
import { goalLine } from '../../domain/goals/goal-text';
import { heartbeatLine } from '../../domain/heartbeats/heartbeat-text';
import { modelsFor } from '../../domain/models/model-choice';
import { zoneOf } from '../../domain/people/people';
import { plural } from '../../domain/text';
import { formatInstant } from '../../domain/time/zone';
import { validate } from '../../domain/validate';
import { listCommands } from '../../services/background/commands';
import { listSubAgents } from '../../services/background/sub-agents';
import { getChat } from '../../services/chats/chat-list';
import { openInboxes, resetChat, stopTurn } from '../../services/chats/chats';
import type { Gateway } from '../../services/core';
import { listFollowUps } from '../../services/follow-ups/follow-ups';
import { findGoal, pauseOpenGoal } from '../../services/goals/goals';
import { findHeartbeat } from '../../services/heartbeats/heartbeats';
import { startReview } from '../../services/memory/reviews';
import { undoChange } from '../../services/memory/undo';
import { listPeople } from '../../services/people/people';
import { getUsage } from '../../services/status/usage';
import { type Command, splitWord } from './command';

const GOAL_PAUSED = ' The goal is paused; /goal resume goes on with it.';

const OTHERS_TURN = "Belfry is busy with someone else's turn here, which only the owner can stop.";

/** Whether a member would stop a turn that is not theirs: the one that runs, or else the next. */
async function isOthersTurn(gateway: Gateway, chat: Chat, actor: Actor): Promise<boolean> {
  const [first] = (actor.by === 'member' && (await openInboxes(gateway, chat)).get(chat)) || [];
  if (!first) return false;
  return 'asked' in first || memberOf((await gateway.store.messages.get(first.id)).sender) !== personOf(actor).member;
}

export const newCommand: Command = {
  name: 'new',
  description: 'Start a fresh conversation',
  forMembers: true,
  async run(gateway, { chat, key, actor }) {
    if (actor.by === 'member' && sharedRoomOf(chat)) return 'In a group, only the owner starts a fresh conversation.';
    if (await isOthersTurn(gateway, chat, actor)) return OTHERS_TURN;
    const paused = actor.by === 'owner' && (await pauseOpenGoal(gateway, chat));
    const stopped = (await getChat(gateway, chat)).sub_agents > 0 ? ' Its sub-agents were stopped.' : '';
    await resetChat(gateway, chat, key);
    return [
      `This is a fresh conversation.${stopped} Follow-ups, jobs and settings stay as they were.${paused ? GOAL_PAUSED : ''}`,
      ...(await commandLines(gateway, chat, actor)),
    ].join('\n');
  },
};

export const stopCommand: Command = {
  name: 'stop',
  description: 'Stop the turn that is running, and its sub-agents',
  forMembers: true,
  async run(gateway, { chat, actor }) {
    if (await isOthersTurn(gateway, chat, actor)) return OTHERS_TURN;
    // The goal first, or it could start its next turn in between.
    const paused = actor.by === 'owner' && (await pauseOpenGoal(gateway, chat));
    const stopped = await stopTurn(gateway, chat, personOf(actor).member);
    if (paused || stopped) return `Stopped.${paused ? GOAL_PAUSED : ''}`;
    const others = await backgroundLines(gateway, chat, actor, { onlyRunning: true });
    return others.length > 0
      ? ['No turn of this chat is running. This goes on:', ...others].join('\n')
      : 'Nothing is running.';
  },
};

export const statusCommand: Command = {
  name: 'status',
  description: 'Show this chat and what is due',
  forMembers: true,
  async run(gateway, { chat, actor }) {
    const { settings } = gateway.config;
    const zone = zoneOf(settings, personOf(actor).person);
    const info = await getChat(gateway, chat);
    const [next] = (await listFollowUps(gateway, { status: 'waiting', chat, limit: 1 }, actor)).items;
    const time = `Time: ${formatInstant(Date.now(), zone)} (${zone})`;
    const due = next ? `Next: ${describeFollowUp(next)}` : 'No follow-ups are waiting.';
    const background = await backgroundLines(gateway, chat, actor);
    if (actor.by === 'member') return [time, await budgetLine(gateway, actor.person), ...background, due].join('\n');
    const calls = info.agent_calls.map(({ agent, trouble }) =>
      [`The agent ${agent} has yet to answer.`, trouble, 'To withdraw the request: /stop'].filter(Boolean).join(' '),
    );
    const [heartbeat, goal] = await Promise.all([findHeartbeat(gateway, chat), findGoal(gateway, chat)]);
    return [
      `${chat} is ${info.busy ? 'working on a turn' : info.sub_agents > 0 ? 'waiting for its sub-agents' : calls.length > 0 ? 'waiting' : 'idle'}.`,
      ...calls,
      time,
      `Model: ${modelsFor(settings, info)[0]?.name ?? 'none yet; run belfry init'}`,
      `Internet ${info.internet}, memory ${info.memory}`,
      ...(heartbeat ? [heartbeatLine(heartbeat, settings.timezone)] : []),
      ...(goal ? [goalLine(goal, settings.timezone)] : []),
      ...background,
      due,
      `${plural(await gateway.store.jobs.countLive(), 'job')} in all.`,
    ].join('\n');
  },
};

/** The trees of sub-agents that are at work for this chat, or else its last one, and its running commands. */
async function backgroundLines(
  gateway: Gateway,
  chat: Chat,
  actor: Actor,
  { onlyRunning = false } = {},
): Promise<string[]> {
  const agents = await listSubAgents(gateway, { chat }, personOf(actor).member);
  const areAtWork = agents.some(({ status }) => status === 'running');
  const isShown = areAtWork || (agents.length > 0 && !onlyRunning);
  return [
    ...(isShown ? [areAtWork ? 'Sub-agents:' : 'The last sub-agents:', ...treeLines(agents)] : []),
    ...(await commandLines(gateway, chat, actor)),
  ];
}

async function commandLines(gateway: Gateway, chat: Chat, actor: Actor): Promise<string[]> {
  if (actor.by !== 'owner') return [];
  const { items } = await listCommands(gateway, { chat, limit: 100 }, actor);
  return items
    .filter(({ status }) => status === 'running')
    .map((each) => `${commandLine(each.id, each.command, each)} To stop it: /commands stop ${each.id}`);
}

async function budgetLine(gateway: Gateway, member: string): Promise<string> {
  const { tokens_today = 0, daily_tokens } = (await listPeople(gateway)).find(({ name }) => name === member) ?? {};
  return `Today you have used ${formatCount(tokens_today)} of ${formatCount(daily_tokens ?? 0)} tokens.`;
}

const JOBS_SHOWN = 5;

export const usageCommand: Command = {
  name: 'usage',
  usage: '[days]',
  description: 'Show the tokens used, and what is left of the budget',
  async run(gateway, { args }) {
    const report = await getUsage(gateway, validate(UsageQuery, { days: args.trim() || undefined }));
    const jobs = report.jobs
      .slice(0, JOBS_SHOWN)
      .map((job) => `${job.name}: ${describeSpending(job, report.currency)}`);
    return [...summaryOf(report), '', ...jobs].join('\n').trim();
  },
};

export const refineCommand: Command = {
  name: 'refine',
  usage: '[focus] | undo ID',
  description: 'Improve memory and skills from this chat now',
  async run(gateway, { chat, args, key }) {
    const [word, rest] = splitWord(args);
    // "undo what you learnt about tea" is a focus.
    if (word === 'undo' && !/\s/.test(rest)) {
      if (!rest) return 'Name the change: /refine undo ID. The ids are in the report, and in: belfry memory changes';
      return `Undone. ${(await undoChange(gateway, rest)).summary}`;
    }
    if (!args && (await isEmpty(gateway, chat))) return 'There is nothing to review in this conversation yet.';
    await startReview(gateway, chat, key);
    return 'Reviewing this chat in the background. I will tell you what changes.';
  },
};

async function isEmpty({ store }: Gateway, chat: Chat): Promise<boolean> {
  return (await store.turns.latestIn((await store.chats.get(chat)).transcript, 1)).length === 0;
}
