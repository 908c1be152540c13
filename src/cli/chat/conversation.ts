import { randomUUID } from 'node:crypto';
import type { Message } from '../../domain/chats/message';
import type { LiveEvent } from '../../domain/events';
import { allPages } from '../../domain/paging';
import { api } from '../api';
import type { Connection } from './connection';
import type { Screen } from './screen';
import { ChatView } from './view';

const MARKED_AT_ONCE = 500;
/** How far back to look for a reply that another window has already marked as read. */
const RECENT = 50;

/** Right under a reminder, it is the time to put that off to. */
const isTime = (text: string): Promise<boolean> =>
  api()
    .when({ text })
    .then(
      ({ kind }) => kind === 'once',
      () => false,
    );

/** One terminal's part in a chat. With `repliesOnly`, whatever it did not ask for is left unread. */
export class Conversation {
  readonly view: ChatView;
  /** Whether a turn that was asked for here has failed. */
  hasFailed = false;
  private readonly asked = new Set<string>();
  private readonly awaited = new Set<string>();
  private state: 'connecting' | 'connected' | 'lost' = 'connecting';
  /** Events are held during a send, since a reply can arrive before the send returns its message's id. */
  private sending: Promise<unknown> = Promise.resolve();
  private wake = (): void => {};

  constructor(
    readonly chat: string,
    private readonly screen: Screen,
    private readonly connection: Connection,
    private readonly repliesOnly = false,
  ) {
    this.view = new ChatView(screen);
  }

  get isWaiting(): boolean {
    return this.awaited.size > 0;
  }

  get needsApproval(): boolean {
    return this.isWaiting && this.view.openQuestions.current?.kind === 'approval';
  }

  /** Follows the chat for as long as `talk` runs. */
  async during(talk: () => Promise<void>): Promise<void> {
    const listening = this.connection.listen({ event: (event) => this.receive(event), lost: () => this.lose() });
    try {
      await Promise.race([listening, this.untilUsersTurn().then(talk)]);
    } finally {
      this.close();
    }
  }

  close(): void {
    this.connection.close();
  }

  /** Resolves when it is the user's turn: all is answered, or an approval is needed. */
  async untilUsersTurn(): Promise<void> {
    while (this.state === 'connecting' || (this.isWaiting && !this.needsApproval)) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  /** A line answers the question on offer if it names a choice, and is otherwise a message. */
  async enter(line: string): Promise<void> {
    const { openQuestions } = this.view;
    const reminder = openQuestions.freshReminder;
    const answer = openQuestions.read(line);
    if (!answer) return this.send(reminder && (await isTime(line)) ? `/followups snooze ${reminder.id} ${line}` : line);
    openQuestions.close(answer.question.id);
    await this.inOrder(async () => {
      const { message } = await this.connection.retry(({ prompts }) => prompts.answer(answer.question, answer.choice));
      this.screen.note(message, 'dim');
    });
  }

  send(text: string, input?: string): Promise<void> {
    const options = { idempotencyKey: randomUUID() };
    const { current } = this.view.openQuestions;
    const { isWaiting } = this;
    this.view.isAnswering = /^\s*\/answer\s/i.test(text);
    return this.inOrder(async () => {
      const { id } = await this.connection.retry(({ chats }) => chats.sendWith(this.chat, { text, input }, options));
      this.asked.add(id);
      this.awaited.add(id);
      if (current?.kind !== 'approval' || text.startsWith('/')) return;
      // To the chat's own turn a message is a denial, so nothing waits for the user any more.
      if (current.asked_by) this.screen.note('The approval stays open. To answer it, type approve or deny.', 'dim');
      else if (isWaiting) this.view.question({ ...current, outcome: 'withdrawn' });
    });
  }

  /** Stops the turn. Never retried: after an outage it might stop a later turn. */
  async stop(): Promise<void> {
    this.awaited.clear();
    this.view.interrupt();
    await this.inOrder(async () => void this.asked.add((await api().chats.send(this.chat, '/stop')).id));
  }

  private inOrder(request: () => Promise<void>): Promise<void> {
    const done = this.sending.then(request).finally(() => this.refresh());
    this.sending = done.catch(() => {});
    return done;
  }

  private async receive(event: LiveEvent): Promise<void> {
    await this.sending;
    if (event.type === 'ready') await this.catchUp();
    else if (event.type === 'message' && event.message.chat === this.chat) await this.show([event.message]);
    else if (!('turn' in event) || event.chat !== this.chat) return;
    else if (event.type === 'turn_ended') {
      if (!event.waits && !event.replies) this.awaited.delete(event.turn);
      if (event.waits && !event.replies && this.screen.busy && this.awaited.has(event.turn))
        this.screen.note('Sub-agents are at work, and you can chat meanwhile. /status shows them.', 'dim');
    } else if (!this.repliesOnly || this.asked.has(event.turn)) this.view.activity(event);
    this.refresh();
  }

  private async catchUp(): Promise<void> {
    const { chat, view } = this;
    const belfry = api();
    const [status, unread, recent, open] = await Promise.all([
      belfry.status(),
      allPages((query) => belfry.chats.messages(chat, { ...query, unread: true })),
      belfry.chats.messages(chat, { limit: RECENT }),
      allPages((query) => belfry.prompts.list({ ...query, chat })),
    ]);
    view.zone = status.timezone;
    if (this.state === 'lost') this.screen.note('Belfry is back.', 'dim');
    const missed = recent.items.filter(({ reply_to, prompt }) => prompt?.outcome || this.awaited.has(reply_to ?? ''));
    await this.show([...unread.items, ...missed].reverse());
    const reminders = unread.items.flatMap(({ prompt }) => (prompt?.kind === 'reminder' ? [prompt] : []));
    const questions = [...open.items, ...reminders].sort((a, b) => a.created_at.localeCompare(b.created_at));
    for (const question of questions)
      if (this.shouldShow({ prompt: question, reply_to: null })) view.question(question);
    for (const id of view.openQuestions.ids)
      if (!questions.some((each) => each.id === id)) view.openQuestions.close(id);
    this.state = 'connected';
  }

  private shouldShow({ prompt, reply_to }: Pick<Message, 'prompt' | 'reply_to'>): boolean {
    return !this.repliesOnly || this.asked.has(reply_to ?? '') || (this.isWaiting && prompt?.kind === 'approval');
  }

  private async show(messages: Message[]): Promise<void> {
    const own = messages.filter((message) => message.role === 'assistant' && this.shouldShow(message));
    for (const message of own) this.view.message(message);
    const ids = own.filter(({ read }) => !read).map(({ id }) => id);
    // At worst, a message that could not be marked is shown again next time.
    const mark = async (some: string[]): Promise<unknown> => api().chats.markRead(this.chat, some);
    while (ids.length > 0) await mark(ids.splice(0, MARKED_AT_ONCE)).catch(() => {});
    for (const { reply_to, kind, prompt } of own) {
      if (!prompt && this.awaited.delete(reply_to ?? '') && kind === 'alert') this.hasFailed = true;
    }
  }

  private lose(): void {
    if (this.state !== 'connected') return;
    this.state = 'lost';
    this.screen.note('Belfry is down. The chat goes on when it is back.', 'yellow');
  }

  private refresh(): void {
    this.view.offer();
    this.screen.busy?.(this.isWaiting && !this.needsApproval);
    this.wake();
  }
}
