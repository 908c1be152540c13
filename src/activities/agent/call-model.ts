import { entryFor, mayBeEmpty, wasAskedForCall } from '../../domain/agent/answer';
import { isNearlyFull } from '../../domain/agent/compaction';
import { type AssistantEntry, entryKey, picturesAmong, toModelMessages } from '../../domain/agent/entry';
import { promisesLater } from '../../domain/agent/promise-check';
import type { Turn } from '../../domain/agent/turn';
import { conflict } from '../../domain/errors';
import { excerpt, joined } from '../../domain/text';
import { ModelError } from '../../models/model-error';
import type { StoredEntry, Transcript } from '../../store/agent/transcripts';
import { firstCallKey, type StoredTurn } from '../../store/agent/turns';
import type { Deps } from '../deps';
import type { Attempt } from '../lib/attempt';
import { attemptAt, untilStored } from '../lib/attempt';
import { askModel, contextOf, type ModelQuery, modelAt, retryOrFallBack } from './ask-model';
import { showPictures } from './pictures';
import { streamOf } from './stream';
import { schemaOf, toolsFor } from './toolbox';
import { isWatched, showTyping, whileRunning } from './turns';

const MAX_COMPACTIONS = 3;
/** By then the request has surely gone out. */
const SLOW_CALL_MS = 5000;

export interface ModelStep {
  turn: string;
  step: number;
  /** An index into the turn's models. */
  model: number;
  time_left_ms: number;
  /** How often this step has already made room. */
  compactions: number;
}

/** Where a tool call is stored; its arguments stay out of the history. */
export interface CallRef {
  name: string;
  step: number;
  index: number;
  on_host: boolean;
}

/** `again`: the reply was sent back to the model, and so is not the answer. */
type ModelResult =
  | { kind: 'replied'; calls: CallRef[]; promises: boolean; again?: boolean; elapsed_ms: number }
  | { kind: 'full'; refused: boolean };

/** One step of a turn. A reply that is already stored is not asked for again. */
export function callModel(deps: Deps, input: ModelStep): Promise<ModelResult> {
  const key = entryKey.reply(input.turn, input.step);
  return attemptAt(key, async (progress) => {
    const { turns, transcripts } = deps.store;
    const turn = await turns.get(input.turn);
    const replied = ({ content, tool_calls, sent_back }: AssistantEntry): ModelResult => ({
      kind: 'replied',
      elapsed_ms: progress.spentMs(),
      again: Boolean(sent_back) || undefined,
      promises: turn.kind === 'chat' && tool_calls.length === 0 && promisesLater(content),
      calls: tool_calls.map(({ name }, index) => {
        const on_host = deps.tools.some((tool) => tool.name === name && tool.effects.includes('needs-host'));
        return { name: excerpt(name, 64), step: input.step, index, on_host };
      }),
    });
    const storedReply = async (): Promise<AssistantEntry | undefined> =>
      (await transcripts.entry(key))?.entry as AssistantEntry | undefined;
    // Read first: if this step is still open afterwards, no other worker has added to what was read.
    const transcript = (await transcripts.find(turn.transcript)) as Transcript;
    const rows = await transcripts.entries(transcript);
    const stored = await storedReply();
    if (stored) return replied(stored);
    if ((await turns.get(turn.id)).status !== 'running') throw conflict('This turn has already ended.');

    const stopTyping = showTyping(deps, turn);
    let noting: NodeJS.Timeout | undefined;
    const onAdmitted = (): void => {
      if (turn.kind === 'follow_up' && input.step === 0) noting ??= noteFirstCall(deps, turn);
    };
    const ask = (refusal?: string): Promise<AssistantEntry | undefined> =>
      nextReply(deps, { ...input, key, turn, transcript, rows, onAdmitted, refusal }, progress);
    try {
      const reply = await ask().catch((error: unknown) =>
        error instanceof ModelError && error.kind === 'blind' ? ask(deps.redact(error.message)) : Promise.reject(error),
      );
      if (!reply) return { kind: 'full', refused: false };
      return await untilStored(progress.signal, async () => {
        await whileRunning(deps, turn, async (store) => {
          await store.transcripts.append(turn, key, reply, progress.spentMs());
          if (isWatched(turn) && reply.last_word === undefined) await store.turns.saveStreamed(turn.id, null);
          if (turn.waiting_for) await store.turns.noteWaiting(turn.id, null);
        });
        // A worker that Temporal had timed out may have stored its reply first.
        return replied((await storedReply()) ?? reply);
      });
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      if (input.compactions < MAX_COMPACTIONS) return { kind: 'full', refused: true };
      throw retryOrFallBack(deps, error);
    } finally {
      stopTyping();
      clearTimeout(noting);
    }
  });
}

interface Step extends Omit<ModelStep, 'turn'>, Pick<ModelQuery, 'key' | 'onAdmitted'> {
  turn: StoredTurn;
  transcript: Transcript;
  rows: StoredEntry[];
  /** With which the model has just turned down the pictures. */
  refusal?: string;
}

/** Undefined if the conversation must be compacted first. */
async function nextReply(deps: Deps, step: Step, progress: Attempt): Promise<AssistantEntry | undefined> {
  const { key, turn, transcript, rows, onAdmitted, time_left_ms: timeLeftMs } = step;
  const model = modelAt(deps, turn, step.model);
  const entries = rows.map(({ entry }) => entry);
  const own = rows.flatMap((row) => (row.turn === turn.id ? row.entry : []));
  const viewer = { turn, model, timeLeftMs, recent: picturesAmong(own), refusal: step.refusal };
  const { show, unseen } = await showPictures(deps, picturesAmong(entries), viewer, progress);
  const request = {
    system: joined(
      transcript.system,
      transcript.summary && `Summary of the conversation so far:\n${transcript.summary}`,
    ),
    messages: toModelMessages(entries, show),
    tools: toolsFor(deps, turn).map((tool) => schemaOf(tool, deps.config, turn)),
  };
  if (step.compactions === 0 && isNearlyFull(request, await contextOf(deps, model))) return undefined;

  const leeway = { mayBeEmpty: mayBeEmpty(own), meansCall: wasAskedForCall(own) };
  const stream = streamOf(deps, turn, own.at(-1));
  const reply = await askModel(
    deps,
    { ...request, ...leeway, key, turn, model, timeLeftMs, onAdmitted, onText: stream?.add },
    progress,
  ).finally(stream?.end);
  const mayGoOn = step.step + 1 < deps.config.settings.agent.max_steps;
  return { ...entryFor(reply, own, mayGoOn), unseen };
}

/** Lets health tell a slow model from a task that is stuck. A prompt answer says as much, and spares the write. */
function noteFirstCall({ store }: Deps, { id }: Turn): NodeJS.Timeout {
  return setTimeout(() => store.attempts.isFirst(firstCallKey(id)).catch(() => {}), SLOW_CALL_MS);
}
