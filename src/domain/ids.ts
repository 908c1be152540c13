import { createHash, timingSafeEqual } from 'node:crypto';
import { invalid } from './errors';
import { excerpt } from './text';

const PREFIXES = {
  'follow-up': 'fu',
  job: 'job',
  run: 'run',
  heartbeat: 'hb',
  goal: 'goal',
  message: 'msg',
  conversion: 'cv',
  notice: 'nt',
  approval: 'ap',
  fact: 'mem',
  change: 'ch',
  question: 'qu',
  reminder: 'rm',
  'hook call': 'hk',
  token: 'tok',
  browser: 'br',
  invite: 'inv',
  'sub-agent': 'ag',
  command: 'cmd',
  'agent task': 'at',
  'agent call': 'ac',
} as const;

type IdKind = keyof typeof PREFIXES;

const LENGTH = 10;

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export const isSameSecret = (given: string, secret: string): boolean =>
  timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));

/** The same key always gives the same id, which is what makes a retried request harmless. */
export function deriveId(kind: IdKind, key: string): string {
  const digits = BigInt(`0x${digest(`${kind}:${key}`)}`).toString(36);
  return `${PREFIXES[kind]}_${digits.slice(-LENGTH)}`;
}

export function isId(kind: IdKind, text: string): boolean {
  return new RegExp(`^${PREFIXES[kind]}_[0-9a-z]{${LENGTH}}$`).test(text);
}

export function checkId(kind: IdKind, text: string): string {
  if (isId(kind, text)) return text;
  throw invalid(`"${excerpt(text, 40)}" is not a ${kind} id. One looks like ${deriveId(kind, 'example')}.`);
}
