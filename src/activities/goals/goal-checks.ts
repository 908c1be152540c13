import { ApplicationFailure } from '@temporalio/activity';
import { NO_MODEL } from '../../domain/agent/turn';
import { isOwnersWords } from '../../domain/chats/message';
import type { RoundRef } from '../../domain/chats/round';
import { openGate } from '../../domain/goals/goal-round';
import { JUDGE_PROMPT, judgeQuestion, readJudgement } from '../../domain/goals/judge';
import { modelsFor } from '../../domain/models/model-choice';
import { durationMs } from '../../domain/time/duration';
import { clockLine } from '../../domain/time/zone';
import { now } from '../../store/records';
import { askForText, failOver } from '../agent/ask-model';
import { stillWanting } from '../chats/rounds';
import type { Deps } from '../deps';
import { attempt, untilStored } from '../lib/attempt';
import { runGateCommand } from '../lib/gate-command';
import { meanwhile } from './goals';

const MESSAGES_SEARCHED = 100;

type NextGate = { passed: boolean } | { number: number; timeout_ms: number; host_queue: string };

/** The gate to run now or, if there is none, whether all have passed. */
export async function nextGate({ store, config, hostQueue }: Deps, round: RoundRef): Promise<NextGate> {
  const goal = await stillWanting(store.goals, round);
  if (!goal) return { passed: false };
  const open = openGate(goal, await meanwhile(store, round));
  if (!open || open.failure) return { passed: !open };
  const timeout_ms = durationMs(config.settings.goals.gate_timeout);
  return { number: goal.gates.indexOf(open.gate) + 1, timeout_ms, host_queue: hostQueue };
}

/** A gate is a check, so one that a crash cut off runs again from its start. */
export function runGate(deps: Deps, round: RoundRef): Promise<void> {
  return attempt(async ({ signal }) => {
    const goal = await stillWanting(deps.store.goals, round);
    const open = goal && openGate(goal, await meanwhile(deps.store, round));
    if (!open || open.failure) return;
    const { command } = open.gate;
    const offline = (await deps.store.chats.get(round.chat)).settings.internet === 'off';
    const timeoutMs = durationMs(deps.config.settings.goals.gate_timeout);
    const plan = { command, workdir: null, timeoutMs, offline, signal };
    const last_result = { turn: round.turn, at: now(), ...(await runGateCommand(deps, plan)) };
    await deps.store.atomically([round.chat], async ({ goals }) => {
      const current = await stillWanting(goals, round);
      if (!current) return;
      const gates = current.gates.map((gate) => (gate.command === command ? { command, last_result } : gate));
      await goals.put(round.chat, { ...current, gates });
    });
  });
}

/** Returns whether a verdict is stored. `model` counts the models that have failed. */
export function judge(deps: Deps, input: RoundRef & { model: number; time_left_ms: number }): Promise<boolean> {
  return attempt(async (progress) => {
    const { store, config } = deps;
    const goal = await stillWanting(store.goals, input);
    if (!goal || goal.judged === input.turn) return true;
    const turn = await store.turns.get(input.turn);
    const models = [config.settings.goals.judge_model ?? [], modelsFor(config.settings, turn.rights)].flat();
    const model = models[input.model] ?? models.at(-1);
    if (!model) throw ApplicationFailure.nonRetryable(NO_MODEL);

    const steering = (await store.messages.latest(input.chat, MESSAGES_SEARCHED))
      .filter((each) => each.kind === 'message' && each.created_at >= goal.created_at && isOwnersWords(each))
      .map(({ text }) => text);
    const entries = await store.transcripts.entriesOfTurn(turn.id);
    const content = judgeQuestion(goal, steering.reverse(), entries, clockLine(Date.now(), config.settings.timezone));
    const key = `${turn.id}/judge`;
    const question = { key, turn, model, system: JUDGE_PROMPT, content, timeLeftMs: input.time_left_ms };
    const last_judgement = readJudgement(await askForText(deps, question, progress).catch(failOver(deps)));
    if (!last_judgement) return false;
    await untilStored(progress.signal, () =>
      store.atomically([input.chat], async ({ goals }) => {
        const current = await stillWanting(goals, input);
        if (current) await goals.put(input.chat, { ...current, last_judgement, judged: turn.id });
      }),
    );
    return true;
  });
}
