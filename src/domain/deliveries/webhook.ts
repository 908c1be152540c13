import { z } from 'zod';
import { Instant } from '../fields';
import { HttpUrl, VariableName } from '../models/model';
import { HOUR, MINUTE, SECOND } from '../time/duration';
import { Delivery } from './delivery';

const EVENT_TYPES = [
  'run.succeeded',
  'run.failed',
  'run.interrupted',
  'run.skipped',
  'run.cancelled',
  'delivery.delivered',
  'delivery.failed',
  'goal.done',
  'goal.blocked',
  'goal.paused',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

const SUBSCRIPTIONS = ['run.*', 'delivery.*', 'goal.*', ...EVENT_TYPES] as const;

export const WebhookSettings = z.strictObject({
  url: HttpUrl.refine(
    (url) => !/^\w+:\/\/[^/?#]*@/.test(url),
    'expected an address without a user name or password',
  ).describe('Where to POST'),
  secret_env: VariableName.describe('The variable that holds the signing secret, whsec_…'),
  events: z.array(z.enum(SUBSCRIPTIONS)).default([]).describe('The events that it is told of'),
});
export type WebhookSettings = z.infer<typeof WebhookSettings>;

/** The names of the webhooks that want this event. */
export function subscribersTo(webhooks: Record<string, WebhookSettings>, type: EventType): string[] {
  const family = type.replace(/\w+$/, '*');
  return Object.entries(webhooks)
    .filter(([, { events }]) => events.some((wanted) => wanted === type || wanted === family))
    .map(([name]) => name);
}

export const SECRET_PREFIX = 'whsec_';
/** Base64 of 24 bytes or more. */
const SECRET = /^whsec_(?:[A-Za-z\d+/]{4}){8,}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** Several secrets, between spaces, each sign a request: that is how one is replaced without a gap. */
export const secretsIn = (value = ''): string[] => value.split(/\s+/).filter(Boolean);

/** Why no request to this webhook could be signed, if so. */
export function whyUnsigned(name: string, { secret_env }: WebhookSettings, value?: string): string | undefined {
  const secrets = secretsIn(value);
  if (secrets.length > 0 && secrets.every((secret) => SECRET.test(secret))) return undefined;
  const problem = secrets.length > 0 ? `is not ${SECRET_PREFIX} and 24 or more bytes in base64` : 'is not set';
  return `The secret of webhook:${name}, ${secret_env}, ${problem}. Make one with \`belfry webhook secret\`, put it in the home's .env, and restart Belfry.`;
}

/** The waits between tries: a little over three days in all. */
export const RETRY_DELAYS_MS = [
  ...[1, 5, 30].map((seconds) => seconds * SECOND),
  ...[2, 10, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR),
];

export const Webhook = z.object({
  name: z.string(),
  origin: z.string().describe('Its address without the path, which may hold a token'),
  events: z.array(z.string()),
  problem: z.string().nullable().describe('Why nothing can be sent to it'),
  recent_deliveries: z.array(Delivery.extend({ type: z.string(), created_at: Instant })).describe('Newest first'),
});
export type Webhook = z.infer<typeof Webhook>;
