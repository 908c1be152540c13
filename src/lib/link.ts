import type { MessagePort, Worker } from 'node:worker_threads';
import { BelfryError, ERROR_STATUS, type ErrorCode, messageOf } from '../domain/errors';
import type { CallOptions, Functions } from '../domain/plugins/calls';

type Message =
  /** `within`: the call that has lent the function. */
  | { kind: 'call'; id: number; name: string; args: unknown[]; lent: string[]; within?: number }
  | { kind: 'abort'; id: number }
  | { kind: 'result'; id: number; value: unknown }
  | { kind: 'error'; id: number; message: string; code?: ErrorCode; stack?: string };

interface OpenCall {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  lend: Functions;
}

/** Calls between two threads, in both directions. A function that is served gets `Required<CallOptions>` as `this`. */
export class Link {
  private lastId = 0;
  private readonly open = new Map<number, OpenCall>();
  private readonly serving = new Map<number, AbortController>();
  private closedBy?: Error;

  constructor(
    private readonly port: MessagePort | Worker,
    private readonly served: Functions,
  ) {
    port.on('message', (message: Message) => this.receive(message));
  }

  /** Rejects as soon as the signal aborts, whether or not the other side heeds it. */
  async call(
    name: string,
    args: unknown[],
    { signal, lend = {} }: CallOptions = {},
    within?: number,
  ): Promise<unknown> {
    if (this.closedBy) throw this.closedBy;
    signal?.throwIfAborted();
    const id = ++this.lastId;
    const abort = (): void => {
      this.post({ kind: 'abort', id });
      this.open.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', abort);
    try {
      return await new Promise((resolve, reject) => {
        this.open.set(id, { resolve, reject, lend });
        this.post({ kind: 'call', id, name, args, lent: Object.keys(lend), within });
      });
    } finally {
      this.open.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Fails every call, open or future. */
  close(reason: Error): void {
    this.closedBy ??= reason;
    for (const { reject } of this.open.values()) reject(this.closedBy);
  }

  private post(message: Message): void {
    this.port.postMessage(message);
  }

  private receive(message: Message): void {
    if (message.kind === 'call') void this.serve(message);
    else if (message.kind === 'abort') this.serving.get(message.id)?.abort();
    else if (message.kind === 'result') this.open.get(message.id)?.resolve(message.value);
    else {
      const { id, code, stack, message: text } = message;
      this.open.get(id)?.reject(code ? new BelfryError(code, text) : Object.assign(new Error(text), { stack }));
    }
  }

  private async serve({ id, name, args, lent, within }: Message & { kind: 'call' }): Promise<void> {
    const stopping = new AbortController();
    this.serving.set(id, stopping);
    const borrowed = lent.map((each) => [each, (...given: unknown[]) => this.call(each, given, {}, id)]);
    try {
      const target = (within === undefined ? this.served : this.open.get(within)?.lend)?.[name];
      if (!target) throw new Error(`${name} cannot be called once the work that it was given for has ended.`);
      const value = await Reflect.apply(target, { signal: stopping.signal, lend: Object.fromEntries(borrowed) }, args);
      this.post({ kind: 'result', id, value });
    } catch (error) {
      const code = error instanceof BelfryError && Object.hasOwn(ERROR_STATUS, error.code) ? error.code : undefined;
      this.post({ kind: 'error', id, code, message: messageOf(error), stack: (error as Error | undefined)?.stack });
    } finally {
      this.serving.delete(id);
    }
  }
}
