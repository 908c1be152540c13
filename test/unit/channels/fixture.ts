// What the contract suite needs of a channel: fixtures/<scheme>.ts exports `start`, which stands in for its service.
// One that needs a real server also exports `isMissing`.
import type { Arrival as Seen } from '../../../src/channels/contract';
import type { Store } from '../../../src/store/store';

interface Arrival extends Seen {
  /** For `links`: their paths. */
  links?: string[];
}

export interface Fixture<Service = any> {
  /** For the channel's own tests. */
  service?: Service;
  /** What it needs in the store. */
  prepare?(deps: any): unknown;
  /** What sets the channel up. */
  settings?: object;
  variables?: Record<string, string>;
  /** An address that works, and for `threads` one of its threads. */
  target: string;
  thread?: string;
  /** Oldest first. */
  arrived(store: Store): Arrival[] | Promise<Arrival[]>;
  /** Makes every send fail, until the returned function is called. Only a channel that is `inApp` has none. */
  breakDown?(): () => void;
  /** For a channel that receives: somebody writes to `target`, or to `to`. By default they are the owner. */
  say?(said: { text?: string; to?: string; file?: string; voice?: string; at?: Date; stranger?: boolean }): unknown;
  /** For one that receives and has `buttons`: the owner taps this one, on the newest message. */
  tap?(label: string): unknown;
  close(): unknown;
}
