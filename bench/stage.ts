import { setTimeout as delay } from 'node:timers/promises';
import { type ModelStandIn, startModel } from '../test/stand-ins/model';
import { startTelegram, type Telegram } from '../test/stand-ins/telegram';

export const OWNER = 1234;
const ARRIVAL_LIMIT_MS = 1_800_000;
const TICKET = /ticket\d{13}/g;
let lastTicket = Date.now();

/** A word that follows one piece of work from its request to its message. */
export const newTicket = (): string => `ticket${++lastTicket}`;

/** The world around a product: Telegram, and a model that at once repeats the newest ticket, wherever in the request it stands. */
export class Stage {
  private constructor(
    readonly model: ModelStandIn,
    readonly telegram: Telegram,
  ) {
    this.answerAtOnce();
  }

  static async open(): Promise<Stage> {
    // A kept home would take a message id that it has seen for a repeat.
    const lastMessageId = Math.floor(Date.now() / 10) % 1e9;
    // OpenClaw sends two user messages in a row.
    return new Stage(await startModel({ alternation: false }), await startTelegram({ lastMessageId }));
  }

  answerAtOnce(more = ''): void {
    this.model.answer(({ raw }) => `Done with ${raw.match(TICKET)?.sort().at(-1) ?? 'that'}. ${more}`.trim());
  }

  /** When the model's answer reached Telegram. A report of a failure may quote the ticket too, and does not count. */
  answered(ticket: string): Promise<number> {
    return this.arrival(`Done with ${ticket}`);
  }

  async arrival(text: string): Promise<number> {
    const arrived = new AbortController();
    const tooLate = delay(ARRIVAL_LIMIT_MS, undefined, { signal: arrived.signal, ref: false }).then(() => {
      throw new Error(`"${text}" never reached Telegram.`);
    });
    const sent = await Promise.race([this.telegram.waitForSent((each) => each.text.includes(text)), tooLate]);
    arrived.abort();
    return sent.at;
  }

  /** From the update being offered to the reply being received. */
  async chat(chat = OWNER): Promise<number> {
    const ticket = newTicket();
    const offeredAt = Date.now();
    this.telegram.say({ from: OWNER, chat, text: `Please look at ${ticket}` });
    return (await this.answered(ticket)) - offeredAt;
  }

  /** Keeps the stand-ins quick through a long run. Only for when no message is awaited. */
  forget(): void {
    for (const record of [this.model.requests, this.telegram.calls, this.telegram.sent]) record.length = 0;
  }

  async close(): Promise<void> {
    await Promise.all([this.model.close(), this.telegram.close()]);
  }
}
