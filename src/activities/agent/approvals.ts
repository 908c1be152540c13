import { isAllowRule, MAX_RULE_LENGTH, passingForms, type Refusal, subjectOf } from '../../domain/agent/allow-rules';
import { turnOrigin } from '../../domain/agent/policy';
import { describeRefusals, refusalsOf, taskFix } from '../../domain/agent/refusals';
import { isScheduled, rootKind, type Turn } from '../../domain/agent/turn';
import { describeOutcome, type Question, type QuestionRef } from '../../domain/deliveries/question';
import { isRefusal } from '../../domain/errors';
import { deriveId } from '../../domain/ids';
import { excerpt, joined, spelledOut } from '../../domain/text';
import { durationMs } from '../../domain/time/duration';
import { tellCaller } from '../../services/a2a/tasks';
import { askingChat } from '../../services/deliveries/targets';
import { addRule } from '../../services/settings/rules';
import { rulesFor } from '../../tools/lib/limits';
import type { ToolContext } from '../../tools/tool';
import { addQuestion } from '../deliveries/questions';
import type { Deps } from '../deps';

const NOBODY_HERE = 'Refused: this needs approval, and nobody is here to give it.';
export const REFUSED = `${NOBODY_HERE} Do not try another way round; say so in your answer.`;

const REASON_LENGTH = 300;
/** A longer command is a one-off, and its rule would bury the question. */
const MAX_OFFERED_RULE = 300;

/** A rule is shown to be agreed to or pasted, so it must be one that can be shown just as it is. */
const showable = ({ redact }: Deps, rule: string | null, maxLength: number): string | null =>
  rule && isAllowRule(rule) && rule.length <= maxLength && spelledOut(redact(rule)) === rule ? rule : null;

/** For work that may not ask. The owner reads of the refusal under its answer. */
export async function refuse(
  deps: Deps,
  { call, rule }: Refusal,
  { turn, confirm }: ToolContext,
): Promise<{ result: string; refusal: Refusal; hinted?: true }> {
  const { store, redact, config } = deps;
  const refusal = { call: spelledOut(excerpt(redact(call), 200)), rule: showable(deps, rule, MAX_RULE_LENGTH) };
  confirm(describeRefusals([refusal]));
  // Only for tasks: jobs and heartbeats repeat, and report the fix once, elsewhere.
  if (rootKind(turn) === 'follow_up') {
    const { text, chat } = await store.followUps.get(turn.source);
    const earlier = refusalsOf(await store.transcripts.entriesOfTurn(turn.id));
    confirm(taskFix({ text, chat, allow: turn.rights.allow }, [...earlier, refusal]));
  }
  const forms = passingForms(rulesFor(config, turn), subjectOf(rule, 'exact') ?? '');
  const hint = `${NOBODY_HERE} This would pass, alone and just as written:\n${forms.join('\n')}`;
  return forms.length > 0 ? { result: hint, refusal, hinted: true } : { result: REFUSED, refusal };
}

interface Request {
  tool: string;
  /** The exact call. */
  shown: string;
  /** The narrowest rule that allows it. */
  rule: string | null;
  reason?: string;
}

/** Nothing if the call may go ahead. Otherwise the question to put to the owner, or the denial that the model reads. */
export async function seekApproval(
  deps: Deps,
  { tool, shown, rule, reason = '' }: Request,
  context: ToolContext,
): Promise<QuestionRef | string | undefined> {
  const { key, turn } = context;
  // Keyed by the call as shown, so that an approval cannot cover one that has come to mean something else.
  const id = deriveId('approval', `${key}\n${shown}`);
  const asked = (await deps.store.questions.find(id))?.question;
  if (asked?.outcome === 'approve' || asked?.outcome === 'always') return grant(deps, asked, rule, context);
  if (asked?.outcome)
    return `${describeOutcome('approval', asked.outcome)} The call was not made. Do not try another way round.`;

  const offered = rule?.includes('\n') ? null : showable(deps, rule, MAX_OFFERED_RULE);
  const text = joined(
    `Allow ${tool}?`,
    // One line, in quotes and before the call, so that it cannot pass for the call.
    reason.trim() && `The agent's reason: "${excerpt(deps.redact(reason), REASON_LENGTH)}"`,
    turnOrigin(turn) === 'relayed' && 'A forward, a program or a heartbeat may be behind this, and not you.',
    shown,
    offered && `"Always allow" adds this rule, also for unattended work:\n${offered}`,
  );
  return questionFrom(deps, turn, {
    id,
    kind: 'approval',
    text: spelledOut(text),
    call: spelledOut(shown),
    rule: offered,
  });
}

/** The call has its rule while it runs. A folder that was opened for reading stays open for the turn. */
async function grant(deps: Deps, asked: Question, rule: string | null, context: ToolContext): Promise<undefined> {
  const { turn, confirm } = context;
  context.approved = true;
  if (rule) turn.rights.allow = [...turn.rights.allow, rule];
  if (subjectOf(rule, 'read')) await deps.store.turns.saveRights(turn);
  if (asked.outcome !== 'always' || !asked.rule) return;
  try {
    addRule(deps, asked.rule);
    confirm(`Always allowed from now on: ${asked.rule}\nTo take that back: /rules`);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    confirm(`Allowed this once, as the rule could not be saved. ${error.message}`);
  }
}

/** Stores what a turn asks of the owner. Nobody expects a question from a job or task, so it names itself and waits longer. */
export async function questionFrom(
  core: Deps,
  turn: Turn,
  question: Pick<Question, 'id' | 'kind' | 'text'> & { call?: string; rule?: string | null },
): Promise<QuestionRef> {
  const { timeout, unattended_timeout } = core.config.settings.approvals;
  const agent = turn.kind === 'sub_agent' && (await core.store.background.get(turn.id));
  const text = agent
    ? `For sub-agent ${agent.agent} ("${spelledOut(excerpt(core.redact(agent.text), 60))}"):\n${question.text}`
    : question.text;
  const draft = {
    ...question,
    text,
    source: turn.id,
    chat: await askingChat(core, turn),
    timeoutMs: durationMs(timeout),
  };
  if (!isScheduled({ kind: rootKind(turn) })) return addQuestion(core, draft);
  const job = turn.job_id ? await core.store.jobs.find(turn.job_id) : undefined;
  const asker = job ? `Job "${job.definition.name}"` : await nameOfTask(core, turn);
  if (turn.kind === 'a2a') await tellCaller(core, turn.source, question.id, "Waiting for the owner's answer.");
  return addQuestion(core, {
    ...draft,
    // Not one of the deliveries that carry the work's result.
    source: question.id,
    text: `${asker} asks:\n${text}`,
    timeoutMs: durationMs(unattended_timeout),
    canWait: turn.kind === 'a2a' || (job && !job.definition.urgent),
  });
}

async function nameOfTask({ store }: Deps, { kind, source }: Turn): Promise<string> {
  if (kind === 'a2a') return `The agent "${(await store.a2aTasks.get(source)).caller_name}"`;
  return `Task "${excerpt((await store.followUps.find(source))?.text ?? source, 60)}"`;
}
