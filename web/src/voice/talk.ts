import type { Message } from '@belfry/domain/chats/message';
import { messageOf } from '@belfry/domain/errors';
import { MINUTE, SECOND } from '@belfry/domain/time/duration';
import { isEcho, isStop } from '@belfry/domain/voice/heard';
import type { Heard, Woken } from '@belfry/domain/voice/voice';
import { api, newKey, post } from '../data/api';
import { holdRefreshing } from '../data/cache';
import { onSignal, type Signal } from '../data/live';
import { t } from '../strings';
import { fromServer } from '../strings/from-server';
import { Answer, sentencesIn } from './answer';
import { asWav, isSilent, MAX_SPEECH_MS, openMicrophone, record } from './microphone';
import { Reader } from './reader';
import { type Activity, voiceState } from './state';

const words = t.voice;

/** So much silence ends a conversation. After the wake phrase it is short, or the room's talk would be messages. */
const PATIENCE_MS = { pressed: 5 * MINUTE, woken: 20 * SECOND };
/** A television can talk faster than a local listener hears. */
const MAX_BACKLOG = 3;
/** A guess that the user has finished is a paid call, even if they go on. */
const MAX_GUESSES = 2;

interface Utterance {
  /** It counts only while this is the present one. */
  era: number;
  /** Whether Belfry was speaking meanwhile. */
  overlaps: boolean;
  /** Its words, asked for before its pause had ended. */
  early?: Promise<Words>;
  guesses?: number;
}

type Words = Heard & { isAsking: boolean };

/** One window's talk with Belfry: what the microphone is open for, and who speaks next. */
export class Talk {
  private chat = '';
  private ownChat = '';
  private conversation?: keyof typeof PATIENCE_MS;
  private wakes = false;
  private notice?: string;
  /** Raised whenever the user changes what the microphone is for, so that no earlier sound is taken for the new use. */
  private era = 0;
  private detector?: Promise<() => void>;
  private isDetecting = false;
  private recording?: Promise<(() => Promise<Float32Array>) | undefined>;
  private utterance?: Utterance;
  private backlog = 0;
  private work: Promise<void> = Promise.resolve();
  private answer?: Answer;
  /** The browser has let Belfry's own voice through. From then on, only words that are not its own interrupt it. */
  private echoes = false;
  /** The page is not fetched and drawn again while the first sound of an answer is on its way. */
  private releasePage?: () => void;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly announced = new Set<string>();
  private readonly reader = new Reader({ onChange: () => this.show(), onFailure: (error) => this.fail(error) });

  constructor() {
    onSignal((signal) => this.follow(signal));
  }

  converse(chat: string): void {
    this.prepare(chat);
    this.conversation = 'pressed';
    this.listen();
  }

  async setWaking(chat: string, wakes: boolean): Promise<void> {
    const problem = wakes && (await api.app.voice().then(({ wake_problem }) => wake_problem, messageOf));
    if (problem) return this.fail(problem);
    if (!this.conversation) this.prepare(chat);
    this.wakes = wakes;
    this.listen();
  }

  /** Talk goes to the chat that was last on the screen. */
  moveTo(chat: string): void {
    if (chat === this.chat) return;
    this.answer = undefined;
    this.reader.clear();
    this.prepare(chat);
  }

  /** For a button. `all` also stops waiting for the wake phrase. */
  hangUp(all: boolean): void {
    const notice = this.conversation && (this.backlog > 0 || this.utterance) ? words.dropped : undefined;
    if (all) this.endAll(notice);
    else this.end(notice);
  }

  /** Ends the conversation. The wake phrase can start another. */
  private end(notice?: string): void {
    this.era++;
    this.conversation = this.answer = this.utterance = undefined;
    this.notice = notice;
    this.reader.clear();
    this.listen();
  }

  /** Closes the microphone too. */
  private endAll(notice?: string): void {
    this.wakes = false;
    this.dropRecording();
    this.end(notice);
  }

  press(chat: string): void {
    if (this.recording) return;
    this.prepare(chat);
    this.reader.hold();
    const recording = openMicrophone(() => this.endAll(words.noMicrophone))
      .then(record)
      .catch((error: unknown) => void this.endAll(messageOf(error)));
    this.recording = recording;
    setTimeout(() => this.recording === recording && this.dropRecording(words.tooLong), MAX_SPEECH_MS);
    this.show();
  }

  release(): void {
    const { recording } = this;
    if (!recording) return;
    this.recording = undefined;
    const era = ++this.era;
    const recorded = recording.then((stop) => stop?.());
    this.enqueue(era, async () => {
      const samples = await recorded;
      if (samples && isSilent(samples)) this.notice = words.silence;
      else if (samples) await this.hear(samples, { era, overlaps: false });
    });
  }

  private dropRecording(notice?: string): void {
    void this.recording?.then((stop) => stop?.());
    this.recording = undefined;
    this.notice = notice;
    this.era++;
    this.reader.resume();
  }

  private prepare(chat: string): void {
    this.era++;
    this.chat = chat;
    this.notice = this.utterance = undefined;
    this.reader.resume();
    this.work = Promise.all([this.work, api.app.voice(), api.status()]).then(
      ([, { speaks }, { default_chat }]) => {
        this.ownChat = default_chat;
        const synthesize = async (text: string): Promise<ArrayBuffer> =>
          (await post(this.pathOf('speak'), JSON.stringify({ text }))).arrayBuffer();
        this.reader.synthesize = speaks ? synthesize : undefined;
      },
      (error: unknown) => this.fail(error),
    );
  }

  private pathOf(job: 'listen' | 'speak'): string {
    return `/voice/${job}?chat=${encodeURIComponent(this.chat)}`;
  }

  /** Opens or closes the microphone, as it is needed. */
  private listen(): void {
    if (this.conversation || this.wakes) this.detector ??= this.startDetector();
    else {
      void this.detector?.then((stop) => stop());
      this.detector = undefined;
      this.isDetecting = false;
    }
    this.show();
  }

  private async startDetector(): Promise<() => void> {
    let close = (): void => {};
    const open = async (): Promise<MediaStream> => {
      const microphone = await openMicrophone(() => this.endAll(words.noMicrophone));
      close = microphone.close;
      return microphone.stream;
    };
    try {
      const { detectSpeech } = await import('./detector');
      const stop = await detectSpeech(open, {
        onStart: () => this.onStart(),
        onLull: (samples) => this.onLull(samples),
        onEnd: (samples) => this.onEnd(samples),
      });
      this.isDetecting = this.detector !== undefined;
      this.show();
      return () => {
        stop();
        close();
      };
    } catch (error) {
      close();
      this.endAll(messageOf(error));
      return close;
    }
  }

  private onStart(): void {
    if (this.recording) return;
    this.utterance = { era: this.era, overlaps: this.reader.isSounding };
    if (this.conversation && !this.echoes) this.reader.hold();
    this.show();
  }

  private onLull(samples?: Float32Array): void {
    const { utterance } = this;
    if (!utterance) return;
    const { era, guesses = 0 } = utterance;
    utterance.early = undefined;
    if (!samples || !this.conversation || era !== this.era || guesses >= MAX_GUESSES) return;
    utterance.guesses = guesses + 1;
    utterance.early = this.wordsIn(samples);
    // It is reported if it is used.
    utterance.early.catch(() => {});
  }

  private onEnd(samples?: Float32Array): void {
    const { utterance } = this;
    this.utterance = undefined;
    if (!utterance || (!this.conversation && this.backlog >= MAX_BACKLOG)) return;
    // In order, so that what follows the wake phrase finds the conversation begun.
    this.enqueue(utterance.era, async () => {
      if (samples) await (this.conversation ? this.hear(samples, utterance) : this.awaitPhrase(samples, utterance));
      else if (this.conversation && !utterance.overlaps) this.notice = words.tooLong;
    });
  }

  private enqueue(era: number, step: () => Promise<void>): void {
    this.backlog++;
    this.work = this.work
      .then(() => (era === this.era ? step() : undefined))
      .catch((error: unknown) => this.fail(error))
      .then(() => {
        this.backlog--;
        if (this.backlog === 0 && !this.recording && !(this.conversation && this.utterance && !this.echoes))
          this.reader.resume();
        this.show();
      });
    this.show();
  }

  private async awaitPhrase(samples: Float32Array, { era }: Utterance): Promise<void> {
    const { woke, text }: Woken = await (await post('/voice/wake', asWav(samples))).json();
    if (!woke || era !== this.era) return;
    this.conversation = 'woken';
    this.notice = undefined;
    if (text) await this.take(text, await this.isAsking());
    else this.reader.add(words.yes, false);
  }

  private async wordsIn(samples: Float32Array): Promise<Words> {
    const [response, isAsking] = await Promise.all([post(this.pathOf('listen'), asWav(samples)), this.isAsking()]);
    return { ...(await response.json()), isAsking };
  }

  private async hear(samples: Float32Array, { era, overlaps, early }: Utterance): Promise<void> {
    const { text, isAsking } = await (early ?? this.wordsIn(samples));
    if (era !== this.era) return;
    if (!text) this.notice = words.noWords;
    else if (overlaps && isEcho(text, this.reader.lately)) this.echoes = true;
    else await this.take(text, isAsking);
  }

  /** Whether the chat's own turn waits for an approval, which any message would deny, also a "yes". */
  private async isAsking(): Promise<boolean> {
    const { items } = await api.prompts.list({ chat: this.chat });
    return items.some(({ kind, asked_by }) => kind === 'approval' && !asked_by);
  }

  private async take(text: string, isAsking: boolean): Promise<void> {
    const { chat, answer: last } = this;
    const running = last?.isOver ? undefined : last?.id;
    if (isStop(text)) {
      this.end();
      if (running) await api.chats.send(chat, '/stop');
      return;
    }
    if (isAsking) {
      this.notice = words.approveByHand;
      return this.reader.add(words.approveByHand, false);
    }
    this.reader.hold();
    const { heard, wasCut } = this.reader.dropAnswer();
    const answer = new Answer((sentence) => this.answer === answer && this.reader.add(sentence, true));
    this.answer = answer;
    this.notice = undefined;
    this.releasePage = holdRefreshing();
    const spoken = { interrupts: running, heard: running || wasCut ? heard : undefined };
    try {
      answer.begin((await api.chats.sendWith(chat, { text, spoken }, { idempotencyKey: newKey() })).id);
    } catch (error) {
      answer.isOver = true;
      throw error;
    }
  }

  private follow(signal: Signal): void {
    if (signal.type === 'signed_out') this.endAll();
    if (signal.type === 'ready') void this.catchUp().catch(() => {});
    if (signal.type === 'message' && (this.conversation || this.wakes || this.isWaiting)) this.announce(signal.message);
    const isSettled = signal.type === 'message' && signal.message.prompt?.outcome;
    if (isSettled && this.notice === words.approveByHand) this.notice = undefined;
    this.answer?.take(signal);
    this.show();
  }

  /** The answer may have come while the connection was down. */
  private async catchUp(): Promise<void> {
    if (!this.isWaiting) return;
    for (const message of (await api.chats.messages(this.chat)).items) this.follow({ type: 'message', message });
  }

  private announce(message: Message): void {
    const { id, chat, kind, prompt, created_at } = message;
    const isOwn = chat === this.ownChat || chat.startsWith('local:');
    // A message comes again whenever it changes.
    if (!isOwn || this.announced.has(id) || prompt?.outcome || Date.now() - Date.parse(created_at) > 10 * MINUTE)
      return;
    const asks = kind === 'prompt' && prompt?.kind === 'approval' && chat === this.chat;
    if (kind !== 'reminder' && !asks) return;
    this.announced.add(id);
    for (const sentence of asks ? [words.approveByHand] : [words.reminder, ...sentencesIn(message)])
      this.reader.add(sentence, false);
  }

  private fail(error: unknown): void {
    // This is how `fetch` fails.
    this.notice = error instanceof TypeError ? words.unreachable : fromServer(messageOf(error));
    this.show();
  }

  private get isWaiting(): boolean {
    return this.answer?.isOver === false;
  }

  private activity(): Activity | undefined {
    if (this.recording) return 'recording';
    if (this.detector && !this.isDetecting) return 'starting';
    if (this.reader.isSounding) return 'speaking';
    if (this.conversation && this.utterance) return 'hearing';
    if (this.isWaiting || this.reader.hasMore || (this.backlog > 0 && (this.conversation || !this.wakes)))
      return 'thinking';
    if (this.conversation) return 'listening';
    return this.wakes ? 'waking' : undefined;
  }

  private show(): void {
    const { conversation, wakes, notice, utterance } = this;
    const activity = this.activity();
    if (this.reader.isSounding) this.releasePage?.();
    if (utterance && this.reader.isSounding) utterance.overlaps = true;
    if (activity !== voiceState.get().activity) {
      clearTimeout(this.timer);
      if (conversation && activity === 'listening')
        this.timer = setTimeout(() => this.end(wakes ? undefined : words.ended), PATIENCE_MS[conversation]);
    }
    voiceState.set({ chat: this.chat, activity, converses: Boolean(conversation), wakes, notice });
  }
}
