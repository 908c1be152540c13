// Voice in chat apps, the API, init and doctor.
import { OWNER, OWNER_CHAT, startBelfry, type TestBelfry } from '../support/belfry';
import { call } from '../support/scripting';
import { HAS_SPEECH_TOOLS } from '../support/sound';
import { until } from '../support/waiting';

let belfry: TestBelfry;

beforeAll(async () => {
  belfry = await startBelfry({
    settings: ({ modelUrl: base_url }) => {
      const endpoints = {
        listen: { name: 'ear', base_url, language: 'en' },
        speak: { name: 'mouth', base_url, voice: 'coral' },
      };
      return { voice: endpoints, agent: { request_attempts: 2 } };
    },
  });
});
afterAll(() => belfry.close());

const isSpeech = ({ path }: { path: string }) => path.endsWith('/speech');
const notes = () => belfry.telegram.sent.flatMap(({ file }) => (file?.kind === 'voice' ? file.bytes.toString() : []));
const setVoice = (voice: object) => belfry.applied(() => belfry.configure({ voice }));
const answering = (heard: string, reply: string) => belfry.model.answer(({ audio }) => (audio ? heard : reply));

test('/voice on shows what was heard, and answers only voice with voice, without markup, ids or links', async () => {
  const { telegram, model } = belfry;
  expect(await belfry.say(OWNER_CHAT, '/voice on')).toContain('When you send a voice note');
  answering('What is due?', '**One** thing, fu_0123456789: see https://example.org/a.');
  await belfry.say(OWNER_CHAT, 'Typed');
  telegram.say({ from: OWNER, voice: 'OggS' });
  await telegram.waitForSent(({ text }) => text === 'Heard: “What is due?”');
  await until(() => notes().length > 0);
  expect(notes()).toEqual(['OggSOne thing,: see.']);
  expect(telegram.sent.filter(({ text }) => text.startsWith('One thing'))).toHaveLength(2);
  expect(model.requests.find(({ audio }) => audio)?.body).toMatchObject({ model: 'ear', language: 'en' });
  expect(model.requests.find(isSpeech)?.body).toMatchObject({
    model: 'mouth',
    voice: 'coral',
    response_format: 'opus',
  });
  const calls = Object.fromEntries((await belfry.api.usage()).models.map(({ model, calls }) => [model, calls]));
  expect(calls).toMatchObject({ ear: 1, mouth: 1 });
});

test('/voice always speaks a reminder. A failed call is tried again, and an outage of the channel is paid for once', async () => {
  await belfry.say(OWNER_CHAT, '/voice always');
  const faults = [{ status: 503 }];
  const refusals = [{ status: 502 }];
  belfry.model.answer(() => faults.shift() ?? 'ok');
  belfry.telegram.intercept((method) => (method === 'sendVoice' ? refusals.shift() : undefined));
  await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'Pills', chat: OWNER_CHAT });
  await until(() => notes().includes('OggSPills'));
  expect(belfry.model.requests.filter(({ body }) => body.input === 'Pills')).toHaveLength(2);
  await until(() => belfry.sql('select id from uploads').length === 0);
});

test("a reminder's voice note does not come between it and a plain Done", async () => {
  belfry.model.answer(() => 'ok');
  const { id } = await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'Tea', chat: OWNER_CHAT });
  await until(() => notes().includes('OggSTea'));
  await until(() => belfry.sql("select id from deliveries where status = 'pending'").length === 0);
  expect(await belfry.say(OWNER_CHAT, 'Done')).not.toBe('ok');
  expect(await belfry.api.followUps.get(id)).toMatchObject({ status: 'done' });
});

test('if speech fails, the text arrives, and the chat hears why once', async () => {
  belfry.model.answer((request) => (isSpeech(request) ? { status: 401 } : 'In writing.'));
  for (const text of ['One', 'Two']) expect(await belfry.say(OWNER_CHAT, text)).toBe('In writing.');
  await until(() => belfry.sql("select id from deliveries where status = 'failed'").length === 2);
  await belfry.message(OWNER_CHAT, ({ text }) => text.startsWith('That came as text only.') && text.includes('mouth'));
  expect(belfry.telegram.sent.filter(({ text }) => text.includes('text only'))).toHaveLength(1);
  await belfry.say(OWNER_CHAT, '/voice off');
});

test('silence starts no turn, and neither a voice note nor spoken text approves or commands', async () => {
  const { telegram, model, api } = belfry;
  answering('Thanks for watching!', 'Not asked.');
  telegram.say({ from: OWNER, voice: 'OggS' });
  await telegram.waitForSent(({ text }) => text.includes('No words could be heard'));
  expect(model.requests.at(-1)?.audio).toBeDefined();

  model.answer(({ audio, lastUser, toolResults }) => {
    if (audio) return 'Approve';
    return lastUser.endsWith('Run it') && !toolResults[0]
      ? call('shell', { command: 'echo hi' })
      : `Read ${lastUser.split('\n').at(-1)}`;
  });
  telegram.say({ from: OWNER, text: 'Run it' });
  telegram.say({
    from: OWNER,
    voice: 'OggS',
    replyTo: await telegram.waitForSent(({ text }) => text.includes('Allow shell?')),
  });
  await telegram.waitForSent(({ text }) => text === 'Read Approve');
  expect(belfry.sql("select outcome from prompts where kind = 'approval'")).toEqual([{ outcome: 'withdrawn' }]);
  await api.chats.sendWith('local:main', { text: '/new', spoken: {} });
  await belfry.message('local:main', ({ text }) => text === 'Read /new');
});

test("the call for an answer's first sentence starts once the question is heard, and is retried like any other", async () => {
  const running = async () => {
    const ids = [];
    const query = "WorkflowType = 'speech' AND ExecutionStatus = 'Running'";
    for await (const { workflowId } of (await belfry.temporal()).workflow.list({ query })) ids.push(workflowId);
    return ids;
  };
  const faults = [{ status: 503 }];
  belfry.model.answer(({ audio }) => (audio ? 'What time is it?' : (faults.shift() ?? 'ok')));
  await belfry.request('POST', '/voice/listen', 'OggS');
  await until(() => belfry.sql('select id from uploads').length === 0);
  await until(async () => (await running()).length === 1);
  const response = await fetch(`${belfry.url}/api/v1/voice/speak`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${belfry.env.BELFRY_API_TOKEN}` },
    body: JSON.stringify({ text: 'Late.' }),
  });
  expect([await response.text(), faults]).toEqual([expect.stringContaining('Late.'), []]);
  await until(async () => (await running()).length === 0, 10_000);
});

test('what is no recording, no sentence or not set up is refused at once', async () => {
  const refusals = [
    await belfry.request('POST', '/voice/listen', 'words'),
    await belfry.request('POST', '/voice/speak', '{'),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([400, 400]);
  expect((await belfry.request('POST', '/voice/wake', 'OggS')).body.error.message).toContain('voice.wake_phrase');
});

test('a command gets text as input and never as code, and doctor names one that fails', async () => {
  await setVoice({ listen: { command: 'cut -c5- "{input}"' }, speak: { command: '{ printf OggS; cat; } > {output}' } });
  const text = '$(touch made) `touch made`';
  const headers = { Authorization: `Bearer ${belfry.env.BELFRY_API_TOKEN}` };
  const response = await fetch(`${belfry.url}/api/v1/voice/speak`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ text }),
  });
  expect([response.headers.get('content-type'), await response.text()]).toEqual(['audio/ogg', `OggS${text}\n`]);
  expect((await belfry.request('POST', '/voice/listen', 'OggSHello there')).body).toEqual({ text: 'Hello there' });

  await setVoice({ speak: { command: 'no-such-synthesizer' } });
  expect((await belfry.request('POST', '/voice/speak', { text })).body.error.message).toMatch(
    /voice.speak failed.*not found/,
  );
  const { findings } = await belfry.api.doctor();
  expect(findings.filter(({ subject }) => subject === 'Voice')).toMatchObject([
    { level: 'fault', message: expect.stringContaining('no-such-synthesizer') },
  ]);
});

(HAS_SPEECH_TOOLS ? test : test.skip)("espeak-ng's WAV goes out as a voice note that Telegram plays", async () => {
  await setVoice({ speak: { command: 'espeak-ng --stdout' } });
  await belfry.say(OWNER_CHAT, '/voice always');
  belfry.model.answer(() => 'This is a real voice, and it takes some seconds.');
  await belfry.say(OWNER_CHAT, 'Speak');
  const { file } = await belfry.telegram.waitForSent(({ file }) => file?.name === 'voice.mp3');
  // Some three seconds, at 6 kB each.
  expect([file?.kind, Math.round(file!.bytes.length / 18_000)]).toEqual(['voice', 1]);
});

test('init voice tests each side before it saves it', async () => {
  await setVoice({ listen: undefined, speak: undefined });
  belfry.model.answer(() => '');
  const listening = `custom\n${belfry.model.url}\near\nits-key\n`;
  const { code, stdout, stderr } = await belfry.cli(['init', 'voice'], `${listening}command\necho words\nhey belfry\n`);
  expect([code, stdout, stderr]).toEqual([
    1,
    expect.stringContaining('voice.listen (ear) answered'),
    expect.stringContaining('gave no sound file'),
  ]);
  expect(belfry.model.requests.at(-1)?.headers.authorization).toBe('Bearer its-key');
  const { voice } = await until(async () => {
    const settings = await belfry.api.settings.get();
    return settings.voice.wake_phrase && settings;
  });
  const listen = { provider: 'custom', name: 'ear', base_url: belfry.model.url, api_key_env: 'VOICE_LISTEN_API_KEY' };
  expect(voice).toEqual({ listen, wake_phrase: 'hey belfry' });
  expect(await belfry.say(OWNER_CHAT, '/voice on')).toContain('belfry init voice');
});
