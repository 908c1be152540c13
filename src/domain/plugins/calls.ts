// What Belfry and a plugin's thread ask of each other. All of it can be copied from one thread to another.
import type { Fields } from '../json';

/** A part of a plugin that can be called. For the first five, `name` says which one. */
export type Entrance =
  'approval' | 'tool' | 'command' | 'event' | 'route' | 'send' | 'edit' | 'receive' | 'download' | 'check';

export interface PluginCall {
  to: Entrance;
  name?: string;
  input?: unknown;
  /** Default: a random one. */
  key?: string;
}

/** By name. Only their arguments and results cross between threads. */
export type Functions = Record<string, (...args: never[]) => unknown>;

export interface CallOptions {
  signal?: AbortSignal;
  /** The other side may call these until the call has ended. */
  lend?: Functions;
}

export type CallPlugin = (call: PluginCall, options?: CallOptions) => Promise<unknown>;

export interface ThreadData {
  file: string;
  settings: Fields;
  variables: Readonly<Record<string, string | undefined>>;
}
