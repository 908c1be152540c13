// Limits that one request, or one file, can pass.
import { truncateSync } from 'node:fs';
import { api, type Case, long, many, past, type Send } from './case';
import { HOOK_SECRET } from './rig';

const answerOf = async (response: Response) => `${response.status} ${await response.text()}`;

const job = (fields: object) => api('POST', '/jobs', { name: 'a', schedule: '@daily', prompt: 'a', ...fields });
const followUp = (fields: object) => api('POST', '/follow-ups', { when: 'in 1 day', task: 'a', ...fields });
const skill = (content: string) => api('PUT', '/skills/a', { content });
const frontMatter = (yaml: string) => skill(`---\nname: a\ndescription: a\n${yaml}\n---\n`);
const apply = (content: string) => api('POST', '/apply', { content });
const command =
  (text: string): Send =>
  ({ belfry }) =>
    belfry.say('local:commands', text);

const hook =
  (body: string): Send =>
  ({ belfry }) =>
    fetch(`${belfry.url}/hooks/door`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${HOOK_SECRET}` },
      body,
    }).then(answerOf);

const handOver =
  (parts: string): Send =>
  ({ belfry }) =>
    fetch(`${belfry.url}/a2a`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${belfry.env.BELFRY_API_TOKEN}`, 'A2A-Version': '1.0' },
      body: `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"a","role":"ROLE_USER","parts":[${parts}]}}}`,
    }).then(answerOf);

const ALIAS_BOMB = [...'bcdefghij'].reduce(
  (yaml, name, index) => `${yaml}\n${name}: &${name} [${many(9, `*${'abcdefghi'[index]}`)}]`,
  'a: &a [a]',
);

export const REQUESTS: Case[] = [
  past('A request body', /^413 .*over 1 MB/, (rig) => rig.upload('/api/v1/jobs')),
  past('A file from the app', /^413 .*over 20 MB/, (rig) => rig.upload('/api/v1/uploads?name=a', 20_000_001)),
  past('A file from the app', /^400 .*10/, api('POST', '/chats/local:main/messages', { files: many(11, 'a') })),
  past('A recording from the app', /^413 .*over 4 MB/, (rig) => rig.upload('/api/v1/voice/listen', 4_000_001)),
  past('A text to speak', /^400 .*4,?000/, api('POST', '/voice/speak', { text: long(4001) })),
  past("Another agent's message", /-32602.*20000/, handOver(`{"text":"${long(900_000)}"}`)),
  past('Nesting', /-32602.*32 levels/, handOver(`{"data":${'['.repeat(400_000)}${']'.repeat(400_000)}}`)),
  past('Request headers', /^431/, ({ belfry }) =>
    fetch(`${belfry.url}/healthz`, { headers: { a: long(17_000) } }).then(answerOf),
  ),
  past('Nesting', /^400 .*32 levels/, api('POST', '/jobs', '['.repeat(499_000) + ']'.repeat(499_000))),
  past('Values in a request body', /^400 .*10000 values/, job({ allow: many(490_000, 1) })),
  past('An `Idempotency-Key`', /^400 .*255/, api('POST', '/when', { text: '9am' }, { 'Idempotency-Key': long(256) })),
  past('An RFC 5545 rule', /^400 .*10000/, job({ schedule: `RRULE:FREQ=DAILY;BYHOUR=${many(5000, 1)}` })),
  past('An RFC 5545 rule', /^400 .*too costly/, job({ schedule: 'FREQ=SECONDLY;INTERVAL=2;BYSECOND=1;COUNT=9999' })),
  past('An RFC 5545 rule', /^400 .*too costly/, job({ schedule: 'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30' })),
  past('A page of a list', /^400 .*500/, api('GET', '/runs?limit=501')),
  past(
    'Readers of `/events`',
    /^429 .*100 clients/,
    (rig) => rig.follow().then(answerOf).finally(rig.unfollow),
    (rig) => Promise.all(many(100, 0).map(rig.follow)),
  ),
  past("A hook's body", /^413 .*256000/, hook(long(900_000))),
  past("A hook's calls", /^429 .*30 calls/, hook('one more'), (rig) =>
    Promise.all(many(30, '').map((body) => hook(body)(rig))),
  ),
  past('A message', /^400 .*100000/, api('POST', '/chats/local:a/messages', { text: long(900_000) })),
  past('Messages that wait', /^429 .*1000 messages/, api('POST', '/chats/local:full/messages', { text: 'a' }), (rig) =>
    rig.fillInbox('local:full', 1000),
  ),
  past('Options of a chat command', /at most 100 options/, command(`/goal a${' --gate b'.repeat(11_000)}`)),
  past(
    'An answer to a question',
    /^400 .*20000/,
    api('POST', '/questions/qu_0123456789/answer', { text: long(900_000) }),
  ),
  past('A time or a schedule', /^400 .*200/, api('POST', '/when', { text: 'at '.repeat(3000) })),
  past('A duration', /^400 .*100 years/, job({ timeout: '999999999w' })),
  past('A follow-up', /^400 .*20000/, followUp({ task: long(900_000) })),
  past('How far ahead', /^400 .*two years/, followUp({ when: 'in 3 years' })),
  past(
    'Sends of a reminder',
    /^400 .*100/,
    followUp({ task: undefined, reminder: 'a', repeat: { every: '1h', times: 101 } }),
  ),
  past('A condition', /^400 .*2000/, followUp({ until: { command: long(900_000) } })),
  past("A job's texts", /^400 name.*80.*prompt.*20000/s, job({ name: long(400_000), prompt: long(400_000) })),
  past("A job's lists", /^400 .*10 items.*50 items/s, job({ gates: many(4000, 'a'), deliver: many(4000, 'desktop') })),
  past('Allow rules', /^400 .*50 items/, job({ allow: many(9000, 'shell') })),
  past('The interval of a job', /^400 .*floor is 1m/, job({ schedule: 'every 59s' })),
  past('A heartbeat', /^400 .*4000/, api('PUT', '/chats/local:a/heartbeat', { every: '1h', prompt: long(900_000) })),
  past(
    'A goal',
    /^400 .*4000.*20 items/s,
    api('PUT', '/chats/local:a/goal', { objective: long(900_000), gates: many(21, 'a') }),
  ),
  past('A fact', /^400 .*500/, api('POST', '/memory', { text: long(900_000) })),
  past('`SKILL.md`', /^413 .*200000/, skill(long(900_000))),
  past('Nesting', /^400 .*nested/, frontMatter(`a: ${'['.repeat(90_000)}`)),
  past('Aliases in YAML', /^400 .*aliases/, frontMatter(ALIAS_BOMB)),
  past('Marks in YAML', /^413 .*100000/, apply(`jobs: [${'a,'.repeat(490_000)}]`)),
  past('Marks in YAML', /^400 .*line 1/, apply(']'.repeat(99_000))),
  past('Jobs in one file', /^4\d\d .*1,?000/, apply(`jobs: [${'a,'.repeat(49_000)}]`)),
  past(
    'Jobs in one file',
    /^4\d\d .*1,?000/,
    api('POST', '/import', { format: 'crontab', content: '@daily a\n'.repeat(99_000) }),
  ),
  past(
    'Jobs in one file',
    /^4\d\d .*1,?000/,
    api('POST', '/import', { format: 'hermes', content: `[${many(330_000, '{}')}]` }),
  ),
  past('A file for `belfry import`', /over 800 kB/, async ({ belfry }) => {
    truncateSync(belfry.write('huge.txt', ''), 1e9);
    return (await belfry.cli(['import', 'crontab', `${belfry.home}/huge.txt`])).stderr;
  }),
  ...['config.yaml', '.env'].map((name) =>
    past('`config.yaml`, `.env`', /the limit is 1 MB/, async ({ belfry }) => {
      truncateSync(belfry.write(`other${name}/${name}`, ''), 1e9);
      return (await belfry.cli(['up'], '', { BELFRY_HOME: `${belfry.home}/other${name}` })).stderr;
    }),
  ),
];
