import { execFileSync, spawnSync } from 'node:child_process';
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { chatting } from '../support/chatting';
import { calling } from '../support/scripting';

const [KID, GROUP] = [6666, -100];
const ODD = 'Tea; milk, \\ and 日本語 '.repeat(4).trim();
let belfry: TestBelfry;

beforeAll(async () => {
  belfry = await startBelfry({ settings: { people: { kid: { ids: [`telegram:${KID}`], language: 'German' } } } });
  await say(OWNER, `/remind in 2 hours: ${ODD}`);
  await say(OWNER, '/remind daily at 20:00 pills');
  await say(OWNER, '/remind in 3 days at 10:00 dentist');
  await say(KID, '/remind morgen um 18 Uhr Training');
  await belfry.api.jobs.create({ name: 'markets', schedule: 'daily at 9am New York time', prompt: 'x' });
});
afterAll(() => belfry.close());

const { say } = chatting(() => belfry);
const clockOf = (at: string, timeZone: string) => new Date(at).toLocaleTimeString('en-GB', { timeZone }).slice(0, 5);
const dueOf = async (text: string) => (await belfry.api.agenda.get()).items.find((item) => item.text === text)!.at;

test("the terminal, the agent and the command line show all of a person's promises, and a group or a member only theirs", async () => {
  belfry.model.answer(calling(['list_follow_ups', { last_day: 'in 5 days' }]));
  for (const seen of [await belfry.say('local:main', '/today week'), await belfry.say('local:main', 'What is on?')]) {
    for (const text of ['Tea; milk', 'pills', 'dentist', 'markets']) expect(seen).toContain(text);
    expect(seen).not.toContain('Training');
  }
  expect(await belfry.say('local:main', '/followups')).toContain(`dentist (in ${OWNER_CHAT})`);
  expect((await belfry.cli(['agenda'])).stdout).toMatch(/18:00 Training \(reminder, to kid, /);
  expect(await say(KID, '/today week')).toMatch(/^[^\n]+\n18:00 Training [^\n]+$/);
  expect(await say(OWNER, '/today week', { chat: GROUP })).toBe('Nothing is due.');

  const { items } = (await belfry.request('GET', '/agenda?from=2031-03-29&to=2031-03-30')).body;
  expect(items.filter(({ text }: any) => text === 'pills').map(({ at }: any) => at)).toEqual([
    '2031-03-29T19:00:00.000Z',
    '2031-03-30T18:00:00.000Z',
  ]);
});

test('the feed needs only its secret, which can be replaced', async () => {
  const { url: old } = await belfry.api.agenda.calendar();
  expect((await belfry.cli(['calendar'])).stdout.trim()).toBe(old);
  const { url } = await belfry.api.agenda.replaceCalendar();
  expect(await Promise.all([old, url].map(async (each) => (await fetch(each)).status))).toEqual([404, 200]);
});

const hasReader = spawnSync('/usr/bin/python3', ['-c', 'import icalendar']).status === 0;
if (!hasReader) console.error("Skipping the calendar feed's check by Python's icalendar, which is not installed.");

(hasReader ? test : test.skip)("Python's icalendar finds the agenda in the feed", async () => {
  const input = await (await fetch((await belfry.api.agenda.calendar()).url)).text();
  const program = `import icalendar, json, sys
events = icalendar.Calendar.from_ical(sys.stdin.buffer.read()).walk('VEVENT')
print(json.dumps([[str(e['summary']), e.decoded('dtstart').timestamp(), str(e['uid']), e.errors] for e in events]))`;
  const events = JSON.parse(execFileSync('/usr/bin/python3', ['-c', program], { input, encoding: 'utf8' }));
  for (const { text, at, person } of (await belfry.api.agenda.get()).items) {
    const event = [text, Math.floor(Date.parse(at) / 1000), expect.any(String), []];
    (person ? expect(events).not : expect(events)).toContainEqual(event);
  }
  expect(new Set(events.map(([, , uid]: string[]) => uid)).size).toBe(events.length);
  expect(input.split('\r\n').filter((line) => Buffer.byteLength(line) > 75)).toEqual([]);
});

test('an ICS file gives reminders and recurring ones, once', async () => {
  const day = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);
  const event = (summary: string, more = '') =>
    `BEGIN:VEVENT\nUID:${summary}\nSUMMARY:${summary}\nDTSTART:${day.replaceAll('-', '')}T070000Z\n${more}END:VEVENT\n`;
  const file = belfry.write(
    'a.ics',
    `BEGIN:VCALENDAR\n${event('Vet')}${event('Rent', 'RRULE:FREQ=WEEKLY\n')}END:VCALENDAR\n`,
  );
  const run = async (...flags: string[]) =>
    (await belfry.cli(['import', 'ics', file, '--deliver', OWNER_CHAT, ...flags])).stdout;
  expect(await run('--dry-run')).toContain('2 taken unchanged');
  expect(await run()).toContain('2 taken unchanged');
  expect(await run()).toContain('2 left out');
  const { items } = await belfry.api.agenda.get({ from: `${day}T07:00Z`, to: `${day}T07:00Z` });
  expect(items).toMatchObject([
    { text: 'Vet', id: expect.stringMatching(/^fu_/), chat: OWNER_CHAT },
    { text: 'Rent', id: expect.stringMatching(/^job_/), chat: OWNER_CHAT },
  ]);
});

test('/timezone changes the zone at once, and offers to move the promises that named none', async () => {
  const [tea, markets, training] = await Promise.all([ODD, 'markets', 'Training'].map(dueOf));
  const warnings = async () =>
    (await belfry.api.doctor()).findings.filter(({ fix }) => fix?.includes('belfry timezone'));
  expect(await say(OWNER, '/timezone Atlantis')).toContain('No time zone is known');
  const offer = await say(OWNER, '/timezone tokyo');
  expect(offer).toMatch(/Asia\/Tokyo.*- pills: .*- dentist: .*\/timezone move/s);
  expect(offer).not.toMatch(/Tea|markets|Training|Rent|Vet/);
  expect(await warnings()).toHaveLength(1);
  expect(await say(OWNER, '/timezone', { chat: GROUP })).toMatch(/^(?!.*dentist).*in another chat/s);

  const { id } = (await belfry.api.agenda.get()).items.find(({ text }) => text === ODD)!;
  const skipped = (await belfry.api.jobs.skip('pills', { when: 'in 5 days' })).skips;
  await say(OWNER, '/timezone move');
  const { skips } = await belfry.api.jobs.get('pills');
  expect([clockOf(skipped[0], 'Europe/Berlin'), ...skips.map((at) => clockOf(at, 'Asia/Tokyo'))]).toEqual([
    '20:00',
    '20:00',
  ]);
  expect([clockOf(await dueOf('pills'), 'Asia/Tokyo'), clockOf(await dueOf('dentist'), 'Asia/Tokyo')]).toEqual([
    '20:00',
    '10:00',
  ]);
  expect(await Promise.all([ODD, 'markets', 'Training'].map(dueOf))).toEqual([tea, markets, training]);
  expect(await warnings()).toEqual([]);

  await say(OWNER, `/followups move ${id} tomorrow at 11`);
  expect(clockOf(await dueOf(ODD), 'Asia/Tokyo')).toBe('11:00');
  expect(await say(KID, '/timezone')).toContain('Europe/Berlin');
});

test("the agent changes a member's own zone, and nobody else's", async () => {
  belfry.model.answer(calling(['set_timezone', { place: 'Lisbon', promises: 'move' }]));
  await say(KID, 'I am in Lisbon now');
  expect(clockOf(await dueOf('Training'), 'Europe/Lisbon')).toBe('18:00');
  expect((await belfry.api.status()).timezone).toBe('Asia/Tokyo');
});

test('going west does not bring a slot again that has already come', async () => {
  const time = new Date(Date.now() + 8000).toLocaleTimeString('en-GB', { timeZone: 'Asia/Tokyo' });
  const [hour, minute, second] = time.split(':').map(Number);
  const schedule = `FREQ=DAILY;BYHOUR=${hour};BYMINUTE=${minute};BYSECOND=${second}`;
  await belfry.api.jobs.create({ name: 'dose', schedule, reminder: 'Dose', deliver: ['local:main'] });
  await belfry.message('local:main', ({ text }) => text.startsWith('Dose'));
  await belfry.api.agenda.changeTimezone({ timezone: 'Asia/Dubai', promises: 'move' });
  const { next_run_at } = await belfry.api.jobs.get('dose');
  expect(Math.round((Date.parse(next_run_at!) - Date.now()) / 3_600_000)).toBe(29);
});
