import { clearScreenDown, cursorTo, type Interface, moveCursor } from 'node:readline';
import type { Message } from '../../domain/chats/message';
import { harmless, paint, type Tone } from '../output';
import { LineStyler } from './markdown';
import { type Screen, styled } from './screen';

const withoutWrap = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;

/**
 * Writes above the line being typed, which stays at the bottom. Between the two is at most one live row: the
 * unfinished line of a reply, or a sign of work.
 */
export class LiveScreen implements Screen {
  private unfinished = '';
  private styler = new LineStyler();
  private isBusy = false;
  private hasLiveRow = false;
  private isClosed = false;

  constructor(private readonly input: Interface) {
    input.once('close', () => (this.isClosed = true));
    // Enter has moved the cursor on, and what was live is now part of the scrollback.
    input.on('line', () => {
      this.hasLiveRow = false;
      this.unfinished = '';
    });
  }

  say(message: Pick<Message, 'text' | 'format'>): void {
    this.draw([...this.endStream(), ...(message.text ? [styled(message)] : []), '']);
  }

  note(text: string, tone?: Tone): void {
    this.draw([...this.endStream(), paint(text, tone)]);
  }

  stream(text: string): void {
    const finished: string[] = [];
    const [first = '', ...others] = harmless(text).split('\n');
    this.unfinished += first;
    for (const next of others) {
      finished.push(...this.wrap(), this.styler.style(this.unfinished));
      this.unfinished = next;
    }
    this.draw([...finished, ...this.wrap()]);
  }

  busy(isBusy: boolean): void {
    if (isBusy === this.isBusy) return;
    this.isBusy = isBusy;
    this.draw(isBusy ? [] : this.endStream());
  }

  /** Breaks prose between words. Code is left whole, so that it can be copied. */
  private wrap(): string[] {
    const rows: string[] = [];
    const width = process.stdout.columns || 80;
    while (!this.styler.inCode && this.unfinished.length >= width) {
      const space = this.unfinished.lastIndexOf(' ', width - 1);
      const end = space > 0 ? space : this.unfinished.indexOf(' ', 1);
      if (end < 0) break;
      rows.push(this.styler.style(this.unfinished.slice(0, end)));
      this.unfinished = this.unfinished.slice(end + 1);
    }
    return rows;
  }

  private endStream(): string[] {
    const rest = this.unfinished ? [this.styler.style(this.unfinished)] : [];
    this.unfinished = '';
    this.styler = new LineStyler();
    return rest;
  }

  private draw(finished: string[]): void {
    if (this.isClosed) return;
    const { stdout } = process;
    const { rows } = this.input.getCursorPos();
    const live = this.unfinished || (this.isBusy ? paint('…', 'dim') : '');
    stdout.cork();
    moveCursor(stdout, 0, -rows - Number(this.hasLiveRow));
    cursorTo(stdout, 0);
    clearScreenDown(stdout);
    for (const line of finished) stdout.write(`${line}\n`);
    if (live) stdout.write(`${withoutWrap(live)}\n`);
    this.hasLiveRow = Boolean(live);
    // Readline would first go up over the rows that it last drew, which are gone.
    Object.assign(this.input, { prevRows: 0 }).prompt(true);
    stdout.uncork();
  }
}
