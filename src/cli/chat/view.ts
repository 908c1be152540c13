import type { Message } from '../../domain/chats/message';
import { describeOutcome, isSnoozed, type Question } from '../../domain/deliveries/question';
import type { LiveEvent } from '../../domain/events';
import { spelledOut } from '../../domain/text';
import { time } from '../output';
import { menuOf, OpenQuestions } from './open-questions';
import type { Screen } from './screen';

type TurnEvent = Extract<LiveEvent, { type: 'thinking' | 'text' | 'tool' }>;

/** Puts a chat's messages and activity on a screen, each once. */
export class ChatView {
  readonly openQuestions = new OpenQuestions();
  zone = 'UTC';
  /** Set by /answer, whose reply says itself that the question is settled. */
  isAnswering = false;
  private readonly shown = new Set<string>();
  /** The question whose text was the last thing shown. */
  private justShown: string | undefined;
  private streamed: { turn: string; text: string } | undefined;

  constructor(private readonly screen: Screen) {}

  activity(event: TurnEvent): void {
    const { screen, streamed } = this;
    if (event.type === 'text') {
      // Text whose start was missed waits for the whole reply.
      if (streamed?.turn !== event.turn || !screen.stream) return;
      const text = streamed.text ? event.text : event.text.trimStart();
      streamed.text += text;
      screen.stream(text);
      return;
    }
    if (event.type === 'tool')
      screen.note(`· ${event.verb ?? event.name}${event.detail && `: ${event.detail}`}`, 'dim');
    else if (streamed?.text) screen.say({ text: '', format: 'plain' });
    this.streamed = event.type === 'thinking' ? { turn: event.turn, text: '' } : undefined;
  }

  /** Drops what is still to come of the text being streamed. */
  interrupt(): void {
    this.streamed = undefined;
  }

  message(message: Message): void {
    // A reminder is a message first, and its buttons are an extra.
    const hasContent = !message.prompt || (message.kind === 'reminder' && !message.read);
    if (hasContent && !this.shown.has(message.id)) {
      this.content(message);
      this.justShown = message.prompt?.id;
    }
    if (message.prompt) this.question(message.prompt);
    this.shown.add(message.id);
  }

  question(question: Question): void {
    if (!question.outcome || isSnoozed(question)) this.openQuestions.add(question);
    else if (!this.openQuestions.close(question.id)) return;
    else if (question.outcome === 'answer' && this.isAnswering) this.isAnswering = false;
    else this.screen.note(describeOutcome(question.kind, question.outcome), 'dim');
  }

  /** Shows the question that a number would now answer, exactly as it is. */
  offer(): void {
    const question = this.openQuestions.nextOffer();
    if (!question) return;
    if (question.id !== this.justShown) this.screen.note(spelledOut(question.text), 'yellow');
    if (question.kind === 'question') this.screen.note(`To answer, type: /answer ${question.id} TEXT`, 'dim');
    this.screen.note(menuOf(question), 'bold');
  }

  private content(message: Message): void {
    const { screen, streamed } = this;
    const { kind, title, text, format, files, reply_to, created_at } = message;
    if (!reply_to) {
      const heading = title ?? `${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
      screen.note(`── ${heading} · ${time(created_at, this.zone)}`, kind === 'alert' ? 'red' : 'cyan');
    }
    const seen = streamed?.turn === reply_to ? streamed.text : '';
    if (streamed?.turn === reply_to) this.streamed = undefined;
    // The stored reply is what counts. It mostly adds to what was streamed: a confirmation, or nothing.
    if (seen && text.startsWith(seen.trimEnd())) {
      screen.stream?.(text.slice(text.startsWith(seen) ? seen.length : seen.trimEnd().length));
      screen.say({ text: '', format });
    } else screen.say(message);
    for (const file of files) screen.note(`Attached: ${file}`, 'dim');
  }
}
