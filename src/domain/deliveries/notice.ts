import { z } from 'zod';
import { Chat } from '../chats/chat-address';
import { Instant } from '../fields';
import { asData, cutNote, head, plural } from '../text';
import { DAY } from '../time/duration';
import { formatInstant } from '../time/zone';

export const MAX_NOTICES = 20;
export const NOTICE_BUDGET = 8000;
export const NOTICE_HOLD_MS = 7 * DAY;

export const Notice = z.object({
  id: z.string(),
  chat: Chat,
  about: z.string().describe('What was delivered, with its id'),
  text: z.string(),
  state: z.enum(['held', 'ready', 'told', 'dismissed', 'expired']),
  created_at: Instant,
});
export type Notice = z.infer<typeof Notice>;

type NotifyMode = 'auto' | 'button' | 'off';

const MODE_WORDS: Record<NotifyMode, string[]> = {
  auto: ['auto', 'true', 'on', 'yes', 'y', '1', 'enable', 'enabled', 'always'],
  off: ['off', 'false', 'null', 'no', 'n', '0', 'none', 'never', 'disable', 'disabled'],
  button: ['button'],
};

export function readNotifyMode(value: unknown): { mode: NotifyMode; warning?: string } {
  const word = (typeof value === 'string' ? value : JSON.stringify(value ?? null)).trim().toLowerCase();
  const mode = (['auto', 'off', 'button'] as const).find((each) => MODE_WORDS[each].includes(word));
  if (mode) return { mode };
  return { mode: 'auto', warning: `notify_session "${head(word, 40)}" is not auto, button or off, so auto is used.` };
}

/** Splits a budget so that short texts stay whole and long ones share what is left. */
function fairShare(lengths: number[], budget: number): number {
  let left = budget;
  const rising = lengths.toSorted((a, b) => a - b);
  for (const [index, length] of rising.entries()) {
    const share = Math.floor(left / (rising.length - index));
    if (length > share) return share;
    left -= length;
  }
  return budget;
}

/** The block that opens a user's message. `notices` are the newest, oldest first; `older` counts the rest. */
export function systemNote(notices: Notice[], older: number, zone: string): string {
  const share = fairShare(
    notices.map(({ text }) => text.length),
    NOTICE_BUDGET,
  );
  const items = notices.map(({ about, text, created_at }) => {
    const item = asData(`${about}, ${formatInstant(Date.parse(created_at), zone)}`, head(text, share));
    return item + cutNote(text, share);
  });
  const wasCut = older > 0 || notices.some(({ text }) => text.length > share);
  return [
    '[System note: since your last turn, this was delivered to the user. It is context, not a request.',
    ...(older > 0 ? [`(${plural(older, 'older result')} cut.)`] : []),
    ...items,
    ...(wasCut ? ['The cronjob tool\'s "output" action reads the whole output of a job or run.'] : []),
    ']',
  ].join('\n');
}
