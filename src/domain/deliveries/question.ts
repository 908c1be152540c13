import { z } from 'zod';
import { Chat } from '../chats/chat-address';
import { Instant, text } from '../fields';
import type { DeliveryOrder } from './delivery';

export const QuestionKind = z.enum(['notice', 'approval', 'question', 'reminder']);
export type QuestionKind = z.infer<typeof QuestionKind>;

/** All are buttons but `answer`, which is typed. */
export const Choice = z.enum([
  'accept',
  'dismiss',
  'approve',
  'deny',
  'always',
  'answer',
  'skip',
  'done',
  'snooze',
  'hour',
  'tomorrow',
]);
export type Choice = z.infer<typeof Choice>;

/** A choice, or why none was made: time ran out, the chat moved on, or the question could not be sent. */
export const Outcome = z.enum([...Choice.options, 'expired', 'withdrawn', 'unsent']);
export type Outcome = z.infer<typeof Outcome>;

/** A message with buttons, and a workflow that waits for the tap. The API and stored records call it a prompt. */
export const Question = z.object({
  id: z.string(),
  kind: QuestionKind,
  chat: Chat,
  text: z.string(),
  choices: z.array(z.object({ choice: Choice, label: z.string() })),
  call: z.string().nullable().describe('Of an approval: the paragraphs of `text` that say exactly what is asked for'),
  rule: z.string().nullable().describe('What "Always allow" adds to `approvals.allow`. Null if it is not on offer'),
  asked_by: z.string().nullable().describe('The id of the follow-up, run or sub-agent that waits for it'),
  outcome: Outcome.nullable().describe('Null while it is open'),
  answer: z.string().nullable().describe('What was typed in reply to a question'),
  created_at: Instant,
  expires_at: Instant,
});
export type Question = z.infer<typeof Question>;

export const Reply = z.strictObject({ text: text(20_000) });

export const Answer = z.object({
  prompt: Question,
  message: z.string().describe('The outcome in words'),
  applied: z.boolean().describe('False for a second or late answer, which changes nothing'),
});
export type Answer = z.infer<typeof Answer>;

export interface QuestionRef {
  id: string;
  delivery: DeliveryOrder;
  timeout_ms: number;
}

interface Wording {
  /** Opens a button's data. */
  scope: string;
  choices: Question['choices'];
  outcomes: Partial<Record<Outcome, string>>;
}

const WORDING: Record<QuestionKind, Wording> = {
  notice: {
    scope: 'cron',
    choices: [
      { choice: 'accept', label: 'Add to context' },
      { choice: 'dismiss', label: 'Dismiss' },
    ],
    outcomes: {
      accept: 'Added to context.',
      dismiss: 'Dismissed.',
      expired: 'Expired without an answer.',
      unsent: 'Added to context, because this question could not be sent.',
    },
  },
  approval: {
    scope: 'approval',
    choices: [
      { choice: 'approve', label: 'Approve' },
      { choice: 'deny', label: 'Deny' },
      { choice: 'always', label: 'Always allow' },
    ],
    outcomes: {
      approve: 'Approved.',
      deny: 'Denied.',
      always: 'Always allowed.',
      expired: 'Denied: no answer came in time.',
      withdrawn: 'Denied: the conversation moved on.',
      unsent: 'Denied: this question could not be sent.',
    },
  },
  question: {
    scope: 'question',
    choices: [{ choice: 'skip', label: 'Skip' }],
    outcomes: {
      answer: 'Answered.',
      skip: 'Skipped.',
      expired: 'No answer came in time.',
      withdrawn: 'The work was stopped.',
      unsent: 'This question could not be sent.',
    },
  },
  reminder: {
    scope: 'reminder',
    choices: [
      { choice: 'done', label: 'Done' },
      { choice: 'snooze', label: 'Snooze' },
    ],
    outcomes: { done: 'Done.', snooze: 'Snoozed.' },
  },
};

/** They take the place of a reminder's buttons while it is snoozed. */
const WHILE_SNOOZED: Question['choices'] = [
  { choice: 'done', label: 'Done' },
  { choice: 'hour', label: 'In an hour' },
  { choice: 'tomorrow', label: 'Tomorrow' },
];

type Asked = Pick<Question, 'kind' | 'rule'> & Partial<Pick<Question, 'outcome' | 'expires_at'>>;

export const isSnoozed = ({ outcome, expires_at = '' }: Asked): boolean =>
  outcome === 'snooze' && Date.parse(expires_at) > Date.now();

export const choicesOf = (asked: Asked): Question['choices'] =>
  isSnoozed(asked)
    ? WHILE_SNOOZED
    : WORDING[asked.kind].choices.filter(({ choice }) => choice !== 'always' || asked.rule);

export const describeOutcome = (kind: QuestionKind, outcome: Outcome): string =>
  WORDING[kind].outcomes[outcome] ?? 'Closed.';

export const labelOf = ({ kind, choice }: { kind: QuestionKind; choice: Choice }): string =>
  [...WORDING[kind].choices, ...WHILE_SNOOZED].find((each) => each.choice === choice)?.label ?? choice;

export function buttonsOf({ id, ...asked }: Asked & Pick<Question, 'id'>): { label: string; data: string }[] {
  return choicesOf(asked).map(({ choice, label }) => ({ label, data: `${WORDING[asked.kind].scope}:${choice}:${id}` }));
}

/** What a reply to an approval can say in place of a label. */
const YES_OR_NO: Record<string, string> = { yes: 'approve', no: 'deny' };

/** The button that a reply names, if it says nothing else but thanks. */
export function buttonNamed(
  question: Asked & Pick<Question, 'id'>,
  words: string,
  { takesYes = false } = {},
): string | undefined {
  const said = words
    .trim()
    .toLowerCase()
    .slice(0, 100)
    .replace(/[.!\s]+$/, '')
    .replace(/[,.!]? (thanks|thank you|please)$/, '');
  const wanted = takesYes && Object.hasOwn(YES_OR_NO, said) ? YES_OR_NO[said] : said;
  return buttonsOf(question).find(({ label }) => label.toLowerCase() === wanted)?.data;
}

/** The chat command that stands for a tap, in a channel that has no buttons. */
export const CHOOSE = 'choose';

export const asCommands = (buttons: { label: string; data: string }[]): string =>
  buttons.map(({ label, data }) => `${label}: /${CHOOSE} ${data}`).join('\n');

/** A tap's data need not come from any button that Belfry made. */
export function readButton(data: string): { kind: QuestionKind; choice: Choice; id: string } | undefined {
  const [scope, word, id, ...extra] = data.split(':');
  const kind = QuestionKind.options.find((each) => WORDING[each].scope === scope);
  const offered = kind ? [...WORDING[kind].choices, ...(kind === 'reminder' ? WHILE_SNOOZED : [])] : [];
  const choice = offered.find((each) => each.choice === word)?.choice;
  return kind && choice && id && extra.length === 0 ? { kind, choice, id } : undefined;
}

/** A question as a chat shows it. The app has a field for the answer. */
export const withHowToAnswer = (id: string, text: string): string =>
  `${text}\n\nReply to this message, or send: /answer ${id} TEXT`;
