import { condition, setHandler } from '@temporalio/workflow';
import type { Round } from '../domain/rounds/round';
import type { Ending } from '../domain/turns/turn';
import { endingOf } from './failures';
import { Mailbox } from './mailbox';
import { type RoundItem, turnEndedSignal } from './messages';
import { store } from './proxies';
import { Underway } from './underway';

/** What a heartbeat and a goal share: one round at a time, and the owner's changes served all the while. */
export class Rounds<Change> {
  private readonly changes = new Mailbox<Change>();
  readonly post = this.changes.post;

  /** `save` stores a change, and gives the turn that is wanted after it. */
  constructor(private readonly save: (change: Change) => Promise<string | null>) {}

  /** Returns with no change left unserved, so the workflow may then end or continue as new. */
  async next<Planned>(plan: () => Promise<Planned>): Promise<Planned> {
    for (;;) {
      await this.changes.serve(async (change) => void (await this.save(change)));
      const planned = await plan();
      if (!this.changes.hasMail) return planned;
    }
  }

  /** A change after which the round's turn is no longer wanted stops the work. */
  async play({ turn }: Round, work: () => Promise<Ending>): Promise<Ending> {
    const working = new Underway(work);
    while (!working.isOver) {
      await condition(() => working.isOver || this.changes.hasMail);
      await this.changes.serve(async (change) => {
        if ((await this.save(change)) !== turn) working.cancel();
      });
    }
    return working.result.catch(endingOf);
  }
}

/** Puts a turn in the chat's inbox, and waits to hear how it ended. */
export async function askChat({ chat, turn }: Round, asked: RoundItem['asked']): Promise<Ending> {
  let ending: Ending | undefined;
  setHandler(turnEndedSignal, (ended) => {
    if (ended.turn === turn) ending ??= ended.ending;
  });
  try {
    while (!ending) {
      // Asking again is harmless, and revives the chat if someone has terminated it.
      await store.requestTurn({ chat, item: { id: turn, asked } });
      await condition(() => ending !== undefined, '1h', { summary: 'Wait for the chat' });
    }
    return ending;
  } finally {
    // Without a handler, news that overtakes the next request after a crash is kept for it.
    setHandler(turnEndedSignal, undefined);
  }
}
