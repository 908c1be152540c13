// What an MCP client is offered. It loads no service, so that `belfry mcp` can list the tools while Belfry is down.
import { type CallToolResult, McpServer, type ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Scope } from '../../domain/access/scopes';
import { AgendaQuery } from '../../domain/agenda/agenda';
import { Announcement } from '../../domain/chats/message';
import { text } from '../../domain/fields';
import { FollowUpPatch, MAX_FOLLOW_UP_LENGTH, NewFollowUp } from '../../domain/follow-ups/follow-up';
import { NewUntil } from '../../domain/follow-ups/until';
import { version } from '../../lib/version';

/** Most clients give up on a call after a minute. */
const MAX_WAIT_SECONDS = 45;
const MAX_QUESTION_LENGTH = 3000;

const INSTRUCTIONS =
  'Belfry keeps promises after you have exited. Whenever you would say that you will check, remind or report later, ' +
  'hand that to schedule_follow_up. Times may be given in plain words, and are read in the zone of the user.';

interface Tool {
  description: string;
  scope: Scope;
  args: z.ZodObject;
  hints: ToolAnnotations;
}

const READS = { readOnlyHint: true };
const ADDS = { destructiveHint: false };
const CHANGES = { destructiveHint: true };

const { when, reminder, chat, timezone, repeat } = NewFollowUp.shape;
const { url, pattern, hook, every, timeout } = NewUntil.shape;
const id = text(40).describe('Of a follow-up or a recurring reminder');
const waitSeconds = z.int().min(0).max(MAX_WAIT_SECONDS).describe('How long this call waits for the answer');

export const TOOLS = {
  schedule_follow_up: {
    description:
      "Have Belfry's agent do a task later and tell the user the result, or send the user a reminder word for word. " +
      'Give either task or reminder. It happens even if you exit or the machine restarts.',
    scope: 'schedule',
    hints: ADDS,
    args: z.strictObject({
      when,
      task: text(MAX_FOLLOW_UP_LENGTH)
        .optional()
        .describe('The agent sees nothing of your conversation, so give every address, name and criterion'),
      reminder,
      until: z
        .strictObject({ url, pattern, hook, every, timeout })
        .optional()
        .describe('Wait for a page or a hook, from `when` or else from now'),
      repeat,
      chat,
      timezone,
    }),
  },
  schedule_recurring_reminder: {
    description: 'Send the user a reminder, word for word, on a schedule, until it is cancelled.',
    scope: 'schedule',
    hints: ADDS,
    args: z.strictObject({
      when: text(200).describe('A time that recurs, such as "every weekday at 9"'),
      reminder: reminder.unwrap(),
      repeat,
      chat,
      timezone,
    }),
  },
  list_follow_ups: {
    description:
      'List the tasks and reminders that are still to come, soonest first, and then the recurring reminders.',
    scope: 'schedule',
    hints: READS,
    args: z.strictObject({}),
  },
  get_follow_up: {
    description: 'Show a follow-up in full, with its result once it has one, or a recurring reminder.',
    scope: 'schedule',
    hints: READS,
    args: z.strictObject({ id }),
  },
  move_follow_up: {
    description: 'Give a waiting follow-up or a recurring reminder another time, other words, or both.',
    scope: 'schedule',
    hints: CHANGES,
    args: z.strictObject({ id, ...FollowUpPatch.shape }),
  },
  cancel_follow_up: {
    description: 'Cancel a follow-up, or end a recurring reminder.',
    scope: 'schedule',
    hints: CHANGES,
    args: z.strictObject({ id }),
  },
  get_agenda: {
    description: 'List all that is due in a span of time: reminders, tasks, jobs, heartbeats and goals.',
    scope: 'read',
    hints: READS,
    args: z.strictObject(AgendaQuery.shape),
  },
  list_jobs: {
    description: "List Belfry's scheduled jobs.",
    scope: 'read',
    hints: READS,
    args: z.strictObject({ cursor: text(200).optional().describe('The `next_cursor` of the page before') }),
  },
  get_job_output: {
    description: "Give the output of a job's latest run.",
    scope: 'read',
    hints: READS,
    args: z.strictObject({ job: text(200).describe('Its name or id') }),
  },
  send_message: {
    description: 'Send the user a text now, word for word, in their chat or on their phone.',
    scope: 'schedule',
    hints: ADDS,
    args: Announcement,
  },
  ask_owner: {
    description:
      'Ask the user a question in their chat or on their phone. If the status is still "waiting", do not ask again: ' +
      'the question stays open for days, and get_answer fetches the answer, also in a later session.',
    scope: 'schedule',
    hints: ADDS,
    args: z.strictObject({ question: text(MAX_QUESTION_LENGTH), wait_seconds: waitSeconds.default(20) }),
  },
  get_answer: {
    description:
      'Fetch the answer to a question of ask_owner. With no id, list your latest questions and their answers.',
    scope: 'schedule',
    hints: READS,
    args: z.strictObject({ id: text(40).optional(), wait_seconds: waitSeconds.default(0) }),
  },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
export type ArgsOf<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]['args']>;

export type CallTool = (name: ToolName, args: Record<string, unknown>, signal: AbortSignal) => Promise<CallToolResult>;

export const failure = (message: string): CallToolResult => ({
  content: [{ type: 'text', text: message }],
  isError: true,
});

export function createServer(call: CallTool): McpServer {
  const server = new McpServer(
    { name: 'belfry', version: version() },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, { description, args, hints }] of Object.entries<Tool>(TOOLS))
    server.registerTool(name, { description, inputSchema: args, annotations: hints }, (given, { mcpReq }) =>
      call(name as ToolName, given, mcpReq.signal),
    );
  return server;
}
