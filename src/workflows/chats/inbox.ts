import { CancellationScope } from '@temporalio/workflow';
import type { Ending, SetAside } from '../../domain/agent/turn';
import type { InboxState } from '../../domain/workflows/inputs';
import type { InboxItem, RoundItem } from '../../domain/workflows/messages';
import { endingOf, itemAheadOf } from '../lib/failures';

const REMEMBERED_IDS = 100;

export const isRound = (item: InboxItem): item is RoundItem => 'asked' in item;

/** A chat's waiting messages, the rounds that its heartbeat and goal have asked for, and the turn that is running. */
export class Inbox {
  /** How many of the owner's messages have come in; a change withdraws an open approval. */
  arrivals = 0;
  /** Replies that are still being tried. */
  unsent = 0;
  private release?: () => void;
  private current?: { id: string; scope?: CancellationScope };

  constructor(readonly state: InboxState = { waiting: [], recent: [] }) {}

  get hasWork(): boolean {
    return this.state.waiting.length > 0;
  }

  readonly add = (item: InboxItem): void => {
    const { state } = this;
    const isOpen = [this.current, ...state.waiting].some((open) => open?.id === item.id);
    if (item.waited) this.addWaited(item);
    else if (isRound(item)) {
      // Not among the recent ids, where beats would crowd out messages. The store knows which turns are over.
      if (!isOpen) state.waiting.push(item);
    } else if (item.again ? !isOpen : !state.recent.includes(item.id)) {
      state.recent = [...state.recent, item.id].slice(-REMEMBERED_IDS);
      // The user goes first.
      state.waiting.splice(
        state.waiting.findLastIndex((each) => !isRound(each) || each.waited === 'stop') + 1,
        0,
        item,
      );
      if (!item.guest) this.arrivals++;
      if (item.replaces && item.replaces === this.current?.id) this.current.scope?.cancel();
    }
  };

  /** Also while it is the running turn, which may be just about to make way. */
  private addWaited(item: InboxItem): void {
    const { state } = this;
    const others = state.waiting.filter(({ id }) => id !== item.id);
    if (item.waited === 'stop') state.waiting = [item, ...others];
    else if (others.length === state.waiting.length) state.waiting.push(item);
  }

  take(): InboxItem | undefined {
    const item = this.state.waiting.shift();
    this.current = item && { id: item.id };
    return item;
  }

  /** For a taken item that needs no turn after all. */
  drop(): void {
    this.current = undefined;
  }

  /** Takes the beats that do not wait for the running turn to end. */
  takeJoiners(): RoundItem[] {
    const joiners = this.state.waiting.filter(isRound).filter(({ asked }) => asked.joins);
    this.state.waiting = this.state.waiting.filter((item) => !joiners.some(({ id }) => id === item.id));
    return joiners;
  }

  /** Stops the running turn, or else the one that is about to run. */
  readonly stop = (): boolean => {
    this.state.stopped = this.current?.id ?? this.state.waiting[0]?.id;
    this.current?.scope?.cancel();
    this.release?.();
    return this.state.stopped !== undefined;
  };

  /** The next turn waits for a reply, to keep their order. After `stop`, the reply is tried beside the turns. */
  async untilSent(sending: Promise<unknown>): Promise<void> {
    this.unsent++;
    const released = new Promise<void>((resolve) => {
      this.release = resolve;
    });
    await Promise.race([sending.finally(() => this.unsent--), released]);
  }

  /** Runs the taken item's work where `stop` can reach it. Null if the item is back in line, behind a running turn. */
  async stoppable(item: InboxItem, work: () => Promise<Ending | SetAside>): Promise<Ending | SetAside | null> {
    const scope = new CancellationScope();
    try {
      if (!this.current || this.current.id === this.state.stopped) return { kind: 'stopped' };
      this.current.scope = scope;
      return await scope.run(work);
    } catch (error) {
      const ahead = itemAheadOf(error);
      if (!ahead) return endingOf(error);
      this.state.waiting = [ahead, item, ...this.state.waiting.filter(({ id, waited }) => waited || id !== ahead.id)];
      return null;
    } finally {
      this.current = undefined;
    }
  }
}
