import { z } from 'zod';
import { verdictOn } from '../../../src/domain/costs/advice-rules';
import { messageOf } from '../../../src/domain/errors';
import { Duration } from '../../../src/domain/fields';
import { markLate } from '../../../src/domain/follow-ups/lateness';
import { healthAfter } from '../../../src/domain/jobs/job-alerts';
import { describeTiming } from '../../../src/domain/jobs/job-text';
import { describeChange } from '../../../src/domain/memory/change';
import { readTime } from '../../../src/domain/time/phrase';
import { readSchedule } from '../../../src/domain/time/schedule';
import { validate } from '../../../src/domain/validate';
import { explain, ReplyFault } from '../../../src/models/failure';
import german from '../../../web/src/strings/server/de';
import { translator } from '../../../web/src/strings/server/translate';
import { descriptions, HOLE, refusals, strings } from './server-source';

const translate = translator(german);
const clock = { now: Date.UTC(2027, 0, 4, 7), zone: 'Europe/Berlin' };
const entries = Object.entries(german.texts);

function refusalOf(work: () => unknown): string {
  try {
    work();
  } catch (error) {
    return messageOf(error);
  }
  throw new Error('It was not refused.');
}

describe("the server's words in German", () => {
  test('causes, with the value as it was typed', () => {
    const schema = z.strictObject({
      every: Duration,
      name: z.string().max(3),
      count: z.int(),
      kind: z.enum(['a', 'b']),
    });
    const message = refusalOf(() => validate(schema, { every: 'text', name: 'a list', kind: 'c', nme: 1 }));
    expect(translate(message).split('\n')).toEqual([
      'every: Erwartet: eine Dauer wie 90s, 10m, 1h30m oder 7d; erhalten: "text"',
      'name: Erwartet: höchstens 3 Zeichen; erhalten: "a list"',
      'count fehlt. Erwartet: eine Zahl',
      'kind: Erwartet: eines von a, b; erhalten: "c"',
      'nme: Unbekannter Schlüssel; meintest du name?',
    ]);
    expect(translate('expected some text')).toBe('Erwartet: etwas Text');
  });

  test('refusals of times and schedules', () => {
    expect(translate(refusalOf(() => readTime('Nothing is due.', clock)))).toMatch(
      /^„Nothing is due\.“ ist nicht als Zeit lesbar: Nicht alles davon ist verständlich\. Versuche „in 20 minutes“/,
    );
    expect(translate(refusalOf(() => readSchedule('0 0 8 * * *', clock)))).toMatch(
      /^„0 0 8 \* \* \*“ ist nicht als Cron lesbar: Es sind sechs Felder.*\. Gib Minute, Stunde/,
    );
  });

  test("an alert that holds a model's error", () => {
    const endpoint: any = { model: { name: 'is down', provider: 'ollama' }, url: 'http://127.0.0.1:1' };
    const { message } = explain(endpoint, new ReplyFault('transient', 'gave an empty answer', 'Reword the request.'));
    const { alert } = healthAfter('Done.', null, { status: 'failed', error: message } as any);
    expect(translate(alert!).split(/\n+/)).toEqual([
      'Der Job „Done.“ ist fehlgeschlagen: Modell „is down“ (ollama) hat eine leere Antwort gegeben. Formuliere die Anfrage um.',
      'Wenn das behoben ist, teste ihn mit: belfry cron run Done.',
    ]);
  });

  test("a plugin's syntax error, in Node's own words", () => {
    const cause = "Unexpected token '{'. To see where: node --check /a/b.mjs.";
    expect(translate(`The plugin b could not be loaded: ${cause} Mend or remove it, and run: belfry restart`)).toBe(
      "Das Plugin b konnte nicht geladen werden: Unexpected token '{'. Die Stelle zeigt: node --check /a/b.mjs. " +
        'Repariere oder entferne es und führe aus: belfry restart',
    );
  });

  test('changes, advice and instants', () => {
    const change = { kind: 'fact', subject: 'f', before: 'Memory is on. Done.', after: '$& {0}' } as const;
    expect(translate(describeChange(change))).toBe('„Memory is on. Done.“ durch „$& {0}“ ersetzt');
    expect(verdictOn({ skills: [], context_from: [] }, [], []).evidence.map(translate)).toEqual([
      'Er hat erst 0 Läufe als Grundlage und braucht 3.',
    ]);
    expect(translate(markLate('Call Mum', clock.now, clock.zone))).toBe(
      'Call Mum\n\n(Verspätet: Das war fällig am Mo., 4. Jan. 2027, 08:00 CET.)',
    );
  });

  test.each(['', ' \n', 'Nobody knows this. Nor this.\n\n  Or this ', 'make\ndone\nfailed', 'constructor'])(
    '%j stays as it is',
    (text) => expect(translate(text)).toBe(text),
  );

  test.each(['a. ', '"', ' ', '\n', 'But: ', 'expected ', 'Job "', ': ', '1, '])('a long run of %j is quick', (bit) => {
    const started = process.cpuUsage();
    translate(bit.repeat(100_000));
    german.schedule(`At ${bit.repeat(200)}`);
    expect(process.cpuUsage(started).user).toBeLessThan(1_000_000);
  });
});

describe('schedules in German', () => {
  const inGerman = (text: string) => german.schedule(describeTiming(readSchedule(text, clock), null));

  test.each([
    ['every 90m', 'Alle 90 Minuten'],
    ['tomorrow at 9', 'Einmal, am Di., 5. Jan. 2027, 09:00 CET'],
    ['30 8 * * mon-fri', 'Um 08:30, Montag bis Freitag (Europe/Berlin)'],
    ['0 9 1,15 * *', 'Um 09:00, am 1. und 15. des Monats (Europe/Berlin)'],
    [
      'RRULE:FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0',
      'Jeden Monat am letzten Freitag um 09:00, ab 29. Jan. 2027 (Europe/Berlin)',
    ],
  ])('%s', (text, words) => expect(inGerman(text)).toBe(words));

  test('every form is understood', () => {
    const crons = ['0', '*', '*/5', '5,35', '10-20', '5/15', '0-30/10', '1-5,30'].flatMap((minute) =>
      ['*', '9', '8,20', '9-17', '*/2', '1/3', '8-18/2', '1-3,7'].map((hour) => `${minute} ${hour} * * *`),
    );
    const days = [
      '31 * *',
      'L * *',
      '*/2 * *',
      '2/5 * *',
      '1-7 * *',
      '1-3,9 * *',
      '1 */3 *',
      '1 2/3 *',
      '1 3-5 *',
      '1 1,3,5 *',
      '13 * 5',
      '1 * 1-5',
      '* * 1,3,5',
      '* * 5L',
      '* * 2#2,5L',
      '* * */2',
      '* * 1/2',
      '* * 1-3,6',
    ];
    const rules = [
      'YEARLY',
      'YEARLY;BYYEARDAY=100,-1',
      'YEARLY;BYWEEKNO=2;BYDAY=MO',
      'MONTHLY;BYMONTHDAY=-2,-3',
      'MONTHLY;BYMONTHDAY=31',
      'MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1',
      'MONTHLY;BYDAY=1MO,3WE',
      'MONTHLY;BYDAY=SA,SU;BYSETPOS=1',
      'MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1',
      'HOURLY;INTERVAL=5;BYMINUTE=0,30',
      'MINUTELY;INTERVAL=45;BYHOUR=9,10',
      'DAILY;BYHOUR=1,2,3,4,5,6,7,8',
      'DAILY;BYMONTH=3,10',
    ];
    const texts = [
      ...crons,
      ...days.map((fields) => `0 9 ${fields}`),
      ...rules.map((rule) => `RRULE:FREQ=${rule}`),
      'RRULE:FREQ=DAILY\nRDATE:20270301T120000\nEXDATE:20270302T080000',
      'every hour',
      'every 2d',
      'weekdays at 8:30 until 1 March',
      'every other Tuesday at 9',
      'every Monday and Friday at 8 and 20, 10 times',
    ];
    expect(texts.filter((text) => !inGerman(text))).toEqual([]);
  });

  test("a job's name is kept, and what is not understood is left alone", () => {
    expect(german.schedule(describeTiming(readSchedule('every 1h', clock), 'every Monday'))).toBe(
      'Jede Stunde und nach jedem Erfolg von „every Monday“',
    );
    expect(german.schedule(describeTiming(null, null))).toBe('Wenn sein Hook aufgerufen wird');
    expect(german.schedule('Every blue moon')).toBeUndefined();
  });
});

describe('the German catalogue', () => {
  /** Without the marks at their ends, which are often added elsewhere. */
  const piecesOf = (text: string, hole: RegExp | string): string[] =>
    text.split(hole).flatMap((piece) => piece.match(/[a-z](?:.*[a-z])?/is) ?? []);

  test('has only English that the server still has', () => {
    const source = [...strings, ...descriptions].join(HOLE);
    const gone = entries.flatMap(([english]) =>
      piecesOf(english, /\{\d?\}/)
        .filter((piece) => !source.includes(piece))
        .map((piece) => `${piece} (in: ${english})`),
    );
    expect(gone).toEqual([]);
  });

  test('has the same holes on both sides, in order in the English', () => {
    const wrong = entries.filter(([english, translation]) => {
      const holes = [...english.matchAll(/\{(\d)\}/g)].map(([, hole]) => hole);
      const used = [...translation.matchAll(/\{(\d)(?::(?:text|word|number|schedule))?\}/g)].map(([, hole]) => hole);
      return holes.some((hole, index) => Number(hole) !== index) || holes.join() !== used.sort().join();
    });
    expect(wrong).toEqual([]);
  });

  test('has no entry that another one hides', () => {
    const hidden = entries.filter(([english, translation]) => {
      const filled = (text: string) => text.replaceAll('{}', '').replace(/\{(\d)(?::\w+)?\}/g, '7$1');
      return translate(filled(english)) !== filled(translation);
    });
    expect(hidden).toEqual([]);
  });

  test('has the descriptions of settings and blueprints', () => {
    expect(descriptions.filter((text) => !Object.hasOwn(german.texts, text))).toEqual([]);
  });

  test('has every refusal that can reach the app', () => {
    const leftOut = [
      // Only the command line or the model sees these.
      'cli/',
      'tools/',
      'domain/import/',
      // Only another agent does.
      'activities/a2a/',
      'server/a2a/',
      'server/routes/a2a.ts',
      'services/a2a/pushes.ts',
      'services/a2a/tasks.ts',
      // These keep Belfry from starting, so there is no app to show them.
      'store/copy.ts',
      'store/engines/',
      'store/migrations/',
      'temporal/codec.ts',
      'temporal/connection.ts',
      'temporal/embedded/',
    ];
    const known = entries.map(([english]) => english.replaceAll('{}', '')).join(HOLE);
    const missing = refusals
      .filter(({ file }) => !leftOut.some((start) => file.startsWith(start)))
      .filter(({ text }) => piecesOf(text, HOLE).some((piece) => !known.includes(piece)));
    expect(refusals.length).toBeGreaterThan(300);
    expect(missing).toEqual([]);
  });
});
