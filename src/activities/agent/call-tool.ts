import { pageLength, shortened } from '../../domain/agent/compaction';
import { entryKey, reportOf, storedResult, type ToolEntry } from '../../domain/agent/entry';
import { toolNamed, toolNames } from '../../domain/agent/tool-traits';
import type { AssistantMessage, ToolCall } from '../../domain/agent/transcript';
import { isSession, type Turn, WAITING_FOR } from '../../domain/agent/turn';
import type { WorkRef } from '../../domain/background/work';
import { delayedSince } from '../../domain/chats/sends';
import type { QuestionRef } from '../../domain/deliveries/question';
import { conflict, invalid, messageOf } from '../../domain/errors';
import { digest } from '../../domain/ids';
import { modelsFor } from '../../domain/models/model-choice';
import { excerpt } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { LONGEST_TIMER_MS } from '../../lib/process/run-process';
import { refOf } from '../../services/background/work';
import { assertHasPlugins } from '../../services/plugins/needs';
import { isStoreError } from '../../store/errors';
import { TemporalUnavailable } from '../../temporal/calls';
import { readArguments } from '../../tools/arguments';
import type { Tool, ToolContext } from '../../tools/tool';
import type { Deps } from '../deps';
import { attemptAt, untilStored } from '../lib/attempt';
import { contextOf, outOfTime } from './ask-model';
import { type Outcome, obstacleTo } from './permission';
import { toolsFor } from './toolbox';
import { isWatched, showTyping, whileRunning } from './turns';

/** Tools keep `tools.timeout` themselves, to say how far they got. This is for one that does not. */
const TIMEOUT_MARGIN_MS = 5000;

const OUTCOME_UNKNOWN =
  'Belfry was interrupted during this call, so its outcome is unknown: it may or may not have taken effect. ' +
  'Check before you repeat it.';

const CUT_OFF = 'Error: your reply was cut off during this call, so it was not run. Do it in smaller calls.';
/** Of the model's window, for one result. */
const MAX_SHARE = 0.3;

interface ToolStep {
  turn: string;
  step: number;
  index: number;
  time_left_ms: number;
}

type ToolResult =
  { kind: 'done'; fingerprint: string; elapsed_ms: number; started?: WorkRef[] } | { kind: 'ask'; prompt: QuestionRef };

/** One tool call. Whatever goes wrong with it becomes a result that the model can act on. */
export function callTool(deps: Deps, input: ToolStep): Promise<ToolResult> {
  return attemptAt(entryKey.result(input.turn, input.step, input.index), async (progress) => {
    const { transcripts, turns } = deps.store;
    const turn = await turns.get(input.turn);
    const reply = (await transcripts.entry(entryKey.reply(turn.id, input.step)))?.entry as AssistantMessage;
    const call = reply.tool_calls[input.index] as ToolCall;
    const key = entryKey.result(turn.id, input.step, input.index);
    const done = async ({ content, started }: ToolEntry): Promise<ToolResult> => {
      const fingerprint = digest(JSON.stringify([call.name, call.arguments, content])).slice(0, 16);
      const work = started && (await deps.store.background.startedBy(turn.id)).filter((each) => each.call === key);
      const refs = work?.filter(({ status }) => status === 'running').map((each) => refOf(deps, each));
      return { kind: 'done', fingerprint, elapsed_ms: progress.spentMs(), started: refs };
    };
    const stored = await transcripts.entry(key);
    if (stored) return done(stored.entry as ToolEntry);
    if (turn.status !== 'running') throw conflict('This turn has already ended.');
    // In a chat the model can say so. Work that nobody watches must not pass for done.
    if (isSession(turn)) assertHasPlugins(deps, { tools: [call.name], allow: [] });

    const leftMs = input.time_left_ms - progress.spentMs();
    if (leftMs <= 0) throw outOfTime(turn);
    const limitMs = Math.min(
      leftMs,
      durationMs(deps.config.settings.tools.timeout) + TIMEOUT_MARGIN_MS,
      LONGEST_TIMER_MS,
    );
    const deadline = AbortSignal.timeout(Math.ceil(limitMs));
    const confirmations: string[] = [];
    const signal = AbortSignal.any([progress.signal, deadline]);
    const stopTyping = showTyping(deps, turn);
    const confirm = (line: string): void => void confirmations.push(line);
    const [model] = modelsFor(deps.config.settings, turn.rights);
    const room = model ? await contextOf(deps, model) : Infinity;
    const actor = { by: 'agent', turn, said_at: await saidAtOf(deps, turn) } as const;
    const context: ToolContext = {
      core: deps,
      turn,
      actor,
      key,
      signal,
      confirm,
      pageLength: pageLength(room),
      timeLeftMs: leftMs,
    };
    const isCutOff = reply.cut && call === reply.tool_calls.at(-1);
    const performed = isCutOff ? Promise.resolve({ result: CUT_OFF }) : perform(deps, call, reply.content, context);
    const outcome: Outcome = await performed.finally(stopTyping);
    progress.signal.throwIfAborted();
    if ('asked' in outcome) {
      await turns.noteWaiting(turn.id, WAITING_FOR.answer);
      return { kind: 'ask', prompt: outcome.asked };
    }

    const { result, ...marks } = outcome;
    const { content: whole, parts, pictures } = storedResult(result, deps.redact);
    // For a tool that has no pages.
    const text = shortened(whole, room * MAX_SHARE) ?? whole;
    const content = deadline.aborted ? `The call timed out. ${text}` : text;
    const entry: ToolEntry = {
      role: 'tool',
      call_id: call.id,
      name: call.name,
      content,
      parts,
      pictures,
      confirmations,
      started: context.started,
      ...marks,
    };
    await untilStored(progress.signal, () =>
      whileRunning(deps, turn, (store) => store.transcripts.append(turn, key, entry, progress.spentMs())),
    );
    return done(entry);
  });
}

/**
 * Times are read from when the message was sent. What earlier calls took is added: after a long build or a wait for an
 * answer, "in 10 minutes" counts from its end.
 */
async function saidAtOf({ store }: Deps, { id, rights: { said_at } }: Turn): Promise<number | undefined> {
  if (!said_at || !delayedSince(said_at)) return undefined;
  const rows = await store.transcripts.ofTurn(id);
  const tookMs = rows.map(({ entry, at }, index) =>
    entry.role === 'tool' || reportOf(entry) ? Date.parse(at) - Date.parse(rows[index - 1]?.at ?? at) : 0,
  );
  return delayedSince(tookMs.reduce((sum, ms) => sum + ms, said_at));
}

async function perform(deps: Deps, call: ToolCall, reason: string, context: ToolContext): Promise<Outcome> {
  const { key, turn } = context;
  let mayRetry = true;
  try {
    const tool = offeredTool(deps, call, context);
    const args = readArguments(tool, call);
    const obstacle = await obstacleTo(deps, { tool, args, reason }, context);
    if (obstacle) return obstacle;
    if (!(tool.repeatable?.(args) ?? !tool.effects.includes('lasting'))) {
      if (!(await deps.store.attempts.isFirst(key))) return { result: OUTCOME_UNKNOWN };
      mayRetry = false;
    }
    const { name, label, verb = label } = tool;
    const shown = { chat: turn.chat, turn: turn.id, name, label, verb, detail: detailOf(args) };
    if (isWatched(turn)) deps.store.events.publish({ type: 'tool', ...shown });
    return { result: await tool.run(args, context) };
  } catch (error) {
    // A locked store or an absent server is Temporal's to retry, and nothing that a model could mend.
    if (mayRetry && (error instanceof TemporalUnavailable || isStoreError(error))) throw error;
    return { result: `Error: ${messageOf(error)}` };
  }
}

function offeredTool(deps: Deps, { name }: ToolCall, { turn }: ToolContext): Tool {
  const tools = toolsFor(deps, turn);
  const tool = toolNamed(tools, name);
  if (tool) return tool;
  assertHasPlugins(deps, { tools: [name], allow: [] });
  throw invalid(`There is no tool "${excerpt(name, 64)}" here. You have: ${toolNames(tools).join(', ') || 'none'}.`);
}

const detailOf = (args: unknown): string =>
  excerpt(
    Object.values(args as object)
      .flat()
      .filter((value) => value && typeof value === 'string')
      .slice(0, 2)
      .join(' · '),
  );
