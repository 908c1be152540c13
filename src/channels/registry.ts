import type { Channel } from './channel';
import { desktop } from './desktop/channel';
import { discord } from './discord/channel';
import { email } from './email/channel';
import { local } from './local/channel';
import { ntfy } from './ntfy/channel';
import { push } from './push/channel';
import { slack } from './slack/channel';
import { telegram } from './telegram/channel';
import { webhook } from './webhook/channel';

const REGISTERED = [telegram, local, slack, discord, email, ntfy, push, webhook, desktop] as const;

const present: Channel[] = [...REGISTERED];
const absent: Channel[] = [];
let presumed: Channel[] | undefined;

/** Those of plugins join at the start of a process. */
export const CHANNELS: readonly Channel[] = present;

export const addChannel = (channel: Channel): void => void present.push(channel);

/** That of a plugin which is not loaded. Only its addresses are known. */
export const addAbsentChannel = (channel: Channel): void => void absent.push(channel);

/** Runs `check` as if these were the plugins' channels: settings are read before any plugin, and alike at every time. */
export function presuming<Result>(channels: Channel[], check: () => Result): Result {
  presumed = [...REGISTERED, ...channels];
  try {
    return check();
  } finally {
    presumed = undefined;
  }
}

type MergedSettings<List> = List extends readonly [{ settings: infer First }, ...infer Rest]
  ? First & MergedSettings<Rest>
  : unknown;

/** The schemas of the keys that channels add to config.yaml. */
export const CHANNEL_SETTINGS: MergedSettings<typeof REGISTERED> = Object.assign(
  {},
  ...CHANNELS.map(({ settings }) => settings),
);

/** Undefined for an address that is malformed, or of no registered channel. */
export function channelOf(address: string): Channel | undefined {
  const has = (channel: Channel): boolean => channel.address.pattern.test(address);
  return presumed ? presumed.find(has) : (present.find(has) ?? absent.find(has));
}
