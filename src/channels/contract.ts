// What every channel's adapter must do, by what its channel declares. It needs no test framework.
import assert from 'node:assert/strict';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Incoming } from '../domain/chats/message';
import { pendingMedia, wordsOf } from '../domain/chats/parts';
import { SECOND } from '../domain/time/duration';
import type { Adapter, Inbox, Outgoing, SendError } from './adapter';
import type { Channel } from './channel';

/** Only turns a hang into a readable failure. */
const PATIENCE_MS = 50 * SECOND;
const BUTTONS = [
  { label: 'Approve', data: 'approval:approve:ap_1' },
  { label: 'Deny', data: 'approval:deny:ap_1' },
];

/** One message, as it now is for whoever reads it. */
export interface Arrival {
  to: string;
  text: string;
  /** The labels. */
  buttons?: string[];
  /** The names. */
  files?: string[];
}

/** The far side of a channel: its real service, or a stand-in. */
export interface Service {
  /** A chat that works. */
  target: string;
  /** Oldest first. */
  arrived(): Arrival[] | Promise<Arrival[]>;
  /** Makes every send fail, until the returned function is called. */
  breakDown(): () => unknown;
  /** For a channel that receives: the owner, or a stranger, writes to `target`. `file` is a file's content. */
  say?(said: { text?: string; file?: string; at?: Date; stranger?: boolean }): unknown;
  /** For one with `buttons`: the owner taps this one, on the newest message. */
  tap?(label: string): unknown;
  close(): unknown;
}

export interface Subject extends Service {
  adapter: Adapter;
  knows: Inbox['knows'];
}

export interface Case {
  name: string;
  run(): Promise<void>;
}

async function until<Value>(what: string, probe: () => Value): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await delay(25)) {
    const value = probe();
    if (value) return value;
    assert.ok(Date.now() < deadline, `It never came to this: ${what}`);
  }
}

/** Belfry's side of one case. */
class Trial {
  readonly receipts: string[] = [];
  readonly heard: Incoming[] = [];
  readonly taps: string[] = [];
  /** How many of the next messages cannot be taken. */
  refusals = 0;
  stop = async (): Promise<void> => {};
  private tries = 0;
  private readonly created_at = new Date().toISOString();

  constructor(readonly subject: Subject) {}

  /** One try at a message that keeps its id. */
  send(message: Partial<Outgoing> = {}): Promise<void> {
    const { adapter, target } = this.subject;
    const { text = 'Hello', files = [] } = message;
    const event = { type: 'job.result', timestamp: this.created_at, data: { text, files } };
    const isRetry = this.tries++ > 0;
    return adapter.send(
      {
        id: 'd',
        target,
        title: 'Belfry',
        format: 'plain',
        buttons: [],
        created_at: this.created_at,
        text,
        files,
        event,
        ...message,
      },
      {
        receipts: [...this.receipts],
        record: async (id) => void this.receipts.push(id),
        wasTried: async () => isRetry,
      },
    );
  }

  async texts(): Promise<string[]> {
    return (await this.subject.arrived()).map(({ text }) => text);
  }

  async listen(): Promise<void> {
    const receiver = this.subject.adapter.receive?.({
      message: async (message) => {
        if (this.refusals-- > 0) throw new Error('Belfry cannot take it now.');
        this.heard.push(message);
      },
      tap: async ({ data }) => `Tap ${this.taps.push(data)}`,
      knows: this.subject.knows,
      join: async () => 'none',
      moved: async () => {},
      commands: [{ name: 'today', description: 'The day' }],
      log: { info() {}, warn() {} },
    });
    assert.ok(receiver, 'It has no receiver.');
    const stopping = new AbortController();
    const { signal } = stopping;
    // As in a gateway, one that ends early is started again.
    const running = (async (): Promise<void> => {
      while (!signal.aborted) await Promise.allSettled([receiver.run(signal), delay(100)]);
    })();
    this.stop = () => {
      stopping.abort();
      return running;
    };
    await until('it receives', () => !['standby', 'starting'].includes(receiver.status?.().state ?? 'on'));
  }

  async say(said: Parameters<Required<Service>['say']>[0]): Promise<void> {
    assert.ok(this.subject.say, 'The fixture needs say.');
    await this.subject.say(said);
  }

  first(): Promise<Incoming> {
    return until('a message is heard', () => this.heard[0]);
  }

  /** One that comes twice under its id counts once. */
  words(): string[] {
    return [...new Map(this.heard.map(({ id, parts }) => [id, wordsOf(parts)])).values()];
  }
}

type Rule = [applies: unknown, name: string, check: (trial: Trial) => Promise<void>];

function sending({ abilities, limits, kind }: Channel): Rule[] {
  return [
    [
      true,
      'plain text arrives word for word, and has a receipt',
      async (trial) => {
        const text = 'Tea *now*, _or_ `never` 🫖';
        await trial.send({ text });
        const arrived = (await trial.subject.arrived()).map((each) => [each.to, each.text]);
        assert.deepEqual([...arrived], [[trial.subject.target, text]]);
        assert.equal(trial.receipts.filter(Boolean).length, 1);
      },
    ],
    [
      true,
      'a part that has its receipt is not sent again',
      async (trial) => {
        await trial.send();
        await trial.send();
        assert.equal((await trial.texts()).length, 1);
      },
    ],
    [
      abilities.includes('idempotent'),
      'nor does it count twice if its receipt was lost',
      async (trial) => {
        await trial.send();
        trial.receipts.length = 0;
        await trial.send();
        assert.equal((await trial.texts()).length, 1);
      },
    ],
    [
      true,
      'a failure is thrown, leaves no receipt, and is not final for a chat',
      async (trial) => {
        const mend = trial.subject.breakDown();
        await assert.rejects(
          trial.send(),
          (error: Partial<SendError>) => kind === 'notification' || !error.retry?.final,
        );
        assert.equal(trial.receipts.length, 0);
        await mend();
        await trial.send();
        assert.equal((await trial.texts()).join(), 'Hello');
      },
    ],
    [
      true,
      'a long text keeps to the limit, and only a notification is cut',
      async (trial) => {
        const words = Array.from({ length: limits?.textLength ?? 5000 }, (_, index) => `w${index}`);
        await trial.send({ text: words.join(' ') });
        const texts = await trial.texts();
        assert.ok(texts.every(({ length }) => length <= (limits?.textLength ?? Infinity)));
        if (kind === 'notification') assert.match(texts[0] ?? '', /^w0 w1 /);
        else assert.equal(texts.join('').replace(/\s/g, ''), words.join(''));
      },
    ],
    [
      abilities.includes('files'),
      'a file is attached',
      async (trial) => {
        const folder = await mkdtemp(join(tmpdir(), 'belfry-contract-'));
        await writeFile(join(folder, 'report.txt'), 'All well');
        await trial.send({ files: [join(folder, 'report.txt')] }).finally(() => rm(folder, { recursive: true }));
        assert.equal((await trial.subject.arrived()).flatMap(({ files = [] }) => files).join(), 'report.txt');
      },
    ],
    [
      abilities.includes('edits'),
      'an edit replaces the text, and takes the buttons away',
      async (trial) => {
        const { adapter, target } = trial.subject;
        await trial.send({ text: 'May I?', buttons: abilities.includes('buttons') ? BUTTONS : [] });
        await adapter.edit?.(target, trial.receipts[0] ?? '', 'Denied.');
        const arrived = (await trial.subject.arrived()).map(({ text, buttons = [] }) => [text, buttons.length]);
        assert.deepEqual([...arrived], [['Denied.', 0]]);
      },
    ],
  ];
}

function receiving({ abilities, scheme }: Channel): Rule[] {
  return [
    [
      true,
      'a message has its chat, its sender, and the time at which it was sent',
      async (trial) => {
        const sentAt = '2020-01-02T03:04:05.000Z';
        await trial.say({ text: 'Hello', at: new Date(sentAt) });
        const { chat, sender, sent_at, parts } = await trial.first();
        assert.deepEqual([chat, sent_at, parts.length, wordsOf(parts)], [trial.subject.target, sentAt, 1, 'Hello']);
        assert.match(sender.id, new RegExp(`^${scheme}:.`));
      },
    ],
    [
      true,
      'messages keep their order and have ids of their own, even if one could not be taken at first',
      async (trial) => {
        trial.refusals = 1;
        for (const text of ['a', 'b']) await trial.say({ text });
        await until('b is heard', () => trial.words().includes('b'));
        assert.deepEqual([trial.words(), trial.heard.length], [['a', 'b'], 2]);
      },
    ],
    [
      true,
      'what was written while it was stopped comes afterwards, once and in order',
      async (trial) => {
        await trial.say({ text: 'before' });
        const { id } = await trial.first();
        await trial.stop();
        for (const text of ['a', 'b', 'c']) await trial.say({ text });
        await trial.listen();
        await trial.say({ text: 'after' });
        await until('the last is heard', () => trial.words().includes('after'));
        assert.deepEqual(trial.words(), ['before', 'a', 'b', 'c', 'after']);
        // The last before a stop may come again under its id, if it had not been confirmed yet.
        assert.equal(trial.heard.filter((each) => each.id !== id).length, 4);
      },
    ],
    [
      true,
      'a stranger is not heard',
      async (trial) => {
        await trial.say({ text: 'Let me in', stranger: true });
        await trial.say({ text: 'Hello' });
        assert.equal(wordsOf((await trial.first()).parts), 'Hello');
      },
    ],
    [
      abilities.includes('buttons'),
      "a tap brings its button's data",
      async (trial) => {
        await trial.send({ text: 'May I?', buttons: BUTTONS });
        assert.equal((await trial.subject.arrived()).at(-1)?.buttons?.join(), 'Approve,Deny');
        assert.ok(trial.subject.tap, 'The fixture needs tap.');
        await trial.subject.tap('Deny');
        assert.equal(await until('the tap is heard', () => trial.taps[0]), 'approval:deny:ap_1');
      },
    ],
    [
      abilities.includes('files'),
      'a file can be downloaded',
      async (trial) => {
        await trial.say({ file: 'A line.' });
        const [part] = pendingMedia((await trial.first()).parts);
        const bytes = await trial.subject.adapter.download?.(part?.remote_id ?? '', new AbortController().signal);
        assert.deepEqual([part?.kind, Buffer.from(bytes ?? []).toString()], ['file', 'A line.']);
      },
    ],
  ];
}

/** The cases that apply to a channel, each on a subject of its own. One that is `inApp` has no service, and so none. */
export function contractOf(channel: Channel, start: () => Promise<Subject>): Case[] {
  const casesOf = (rules: Rule[], listens: boolean): Case[] =>
    rules
      .filter(([applies]) => applies)
      .map(([, name, check]) => ({
        name,
        async run(): Promise<void> {
          const trial = new Trial(await start());
          try {
            if (listens) await trial.listen();
            await check(trial);
          } finally {
            await trial.stop();
            await trial.subject.close();
          }
        },
      }));
  if (channel.inApp) return [];
  return [...casesOf(sending(channel), false), ...(channel.kind === 'chat' ? casesOf(receiving(channel), true) : [])];
}
