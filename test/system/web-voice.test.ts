// Real sound through Chromium's microphone, the speech detector, and back out.
import { type Browser, chromium, type Page } from 'playwright-core';
import { startBelfry, type TestBelfry } from '../support/belfry';
import { accessibilityFaults, browsing, buildWebApp, signedIn } from '../support/browser';
import { chromiumPath } from '../support/chromium';
import { call } from '../support/scripting';
import { HAS_SPEECH_TOOLS, microphoneFlags, noise, playIn, recordingOf, SOUND_STAGE } from '../support/sound';
import { until } from '../support/waiting';

const REMIND = 'remind me in two minutes to stretch';
const BARGE = 'what is the weather like today';
const LONG = `This first one is short. ${'And this one goes on and on, for a good long while, without any end in sight. '.repeat(12)}`;

/** A stream that gives a sentence and a half, and then nothing. */
const STALLING = {
  flood: `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'Once upon a time. There was' } }] })}\n\n`,
  times: 1,
};

let belfry: TestBelfry;
let browser: Browser;
let page: Page;
let visitor: Awaited<ReturnType<typeof signedIn>>;
let chat: string;
let count = 0;
const { see, gone, press, button } = browsing(() => page);

const stage = <T = any>(expression: string) => page.evaluate<T>(`stage.${expression}`);
const speakIn = (words: string) => playIn(page, recordingOf(words));
const chatRequests = () => belfry.model.requests.filter(({ path }) => path.endsWith('/completions'));
const sent = async () =>
  (await belfry.api.chats.messages(chat)).items.filter(({ role }) => role === 'user').map(({ text }) => text);
const spoken: string[] = [];
const setVoice = (voice: object) =>
  belfry.applied(() =>
    belfry.configure({
      voice: {
        speak: { command: 'espeak-ng --stdout' },
        wake_phrase: `hey belfry`,
        wake_listener: undefined,
        ...voice,
      },
    }),
  );
/** A listener that hears what the test says it does. */
const scripted = () => ({ name: `ear-${count}`, base_url: belfry.model.url });
function script(heard: string[], answer: (lastUser: string, toolResults: string[]) => any = () => 'Fine.') {
  belfry.model.answer(({ audio, lastUser, toolResults }) =>
    audio ? (heard.shift() ?? '') : answer(lastUser, toolResults),
  );
}
async function converse() {
  await press('Talk with Belfry');
  await see('Microphone on');
}
async function holdWhile(sound?: Buffer) {
  await button('Hold to talk').hover();
  await page.mouse.down();
  await see('Microphone on');
  // Off the button, which is still held.
  await page.mouse.move(5, 5);
  if (sound) await playIn(page, sound);
  await page.mouse.up();
  await gone('Microphone on');
}

(HAS_SPEECH_TOOLS ? describe : describe.skip)('voice in the app', () => {
  beforeAll(async () => {
    [belfry] = await Promise.all([startBelfry(), buildWebApp()]);
    const args = microphoneFlags(belfry.write('microphone.wav', recordingOf(' ')));
    browser = await chromium.launch({ executablePath: chromiumPath(), args });
    visitor = await signedIn(browser, belfry);
    page = visitor.page;
    await page.addInitScript(SOUND_STAGE);
    page.on('request', (request) => request.url().includes('/voice/speak') && spoken.push(request.postDataJSON().text));
  });
  beforeEach(async () => {
    chat = `local:voice-${++count}`;
    belfry.write('microphone.wav', recordingOf(' '));
    await setVoice({ listen: scripted() });
    await page.goto(`/chat/${encodeURIComponent(chat)}`);
    spoken.length = belfry.model.requests.length = 0;
  });
  afterEach(() => expect(visitor.faults.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    await belfry?.close();
  });

  test('a real recogniser hears a reminder, real sound reads it back, and a second recording barges in', async () => {
    const grammar = belfry.write(
      'g.jsgf',
      `#JSGF V1.0; grammar g; public <c> = ${REMIND} | ${BARGE} | stop listening;`,
    );
    await setVoice({
      listen: { command: `pocketsphinx_continuous -infile {input} -jsgf ${grammar} -logfn /dev/null` },
    });
    belfry.write('microphone.wav', recordingOf(REMIND, 3));
    script([], (lastUser, toolResults) => {
      if (lastUser.endsWith(BARGE)) return chatRequests().length > 3 ? 'It is **sunny**.' : LONG;
      return toolResults[0] ? 'Will do.' : call('schedule_follow_up', { when: 'in two minutes', reminder: 'Stretch' });
    });
    const loaded = () =>
      page.evaluate<boolean>('performance.getEntries().some(({ name }) => /vad-|detector|talk-/.test(name))');
    await button('Talk with Belfry').waitFor();
    expect(await loaded()).toBe(false);
    await converse();
    expect(await loaded()).toBe(true);

    const reminder = await until(async () => (await belfry.api.followUps.list({ chat })).items[0]);
    expect(reminder.reminder).toBe('Stretch');
    await see('Speaking.');
    expect(await accessibilityFaults(page)).toEqual([]);
    await see('Listening.');
    const time = new Date(reminder.due_at).toLocaleTimeString('en-GB', {
      timeZone: 'Europe/Berlin',
      timeStyle: 'short',
    });
    expect(spoken).toEqual(['Will do.', expect.stringMatching(`^Scheduled reminder for .*${time}.*Stretch`)]);
    expect((await stage('played')).map(({ seconds, peak }) => seconds > 0.4 && peak > 0.1)).toEqual([true, true]);

    await speakIn(BARGE);
    await until(async () => (await stage('played')).length >= 4);
    await speakIn(BARGE);
    await until(() => spoken.includes('It is sunny.'));
    const cut = (await stage('played')).find(({ stoppedAt }) => stoppedAt);
    expect(cut.stoppedAt).toBeLessThan(await stage('pauseEndedAt'));
    expect(chatRequests().at(-1)!.lastUser).toMatch(
      /interrupted your last answer, having heard only this: "This first one is short\./,
    );
    expect(spoken.length).toBeLessThan(12);

    await see('Listening.');
    await speakIn('stop listening');
    await gone('Microphone on');
    expect(await sent()).toEqual([BARGE, BARGE, REMIND]);
    expect(await stage("streams.every((each) => each.getTracks()[0].readyState === 'ended')")).toBe(true);
    expect(belfry.sql('select id from uploads')).toEqual([]);
  });

  test('an answer is read while it streams, and speaking over it stops its turn', async () => {
    script(['Tell me a story', 'Enough of that'], (lastUser) => (lastUser.endsWith('story') ? STALLING : 'Very well.'));
    await converse();
    await speakIn(BARGE);
    await until(() => spoken.includes('Once upon a time.'));
    await speakIn(BARGE);
    await until(() => spoken.includes('Very well.'));
    expect(
      belfry.sql('select status from turns where chat = ? order by status', chat).map(({ status }) => status),
    ).toEqual(['answered', 'stopped']);
  });

  test("Belfry's own voice, let through by the browser, is no message, and the answer is read to its end", async () => {
    const answer = ['The first thing to say takes a little while.', 'And that is all.'];
    belfry.model.answer(({ audio }) =>
      audio ? (chatRequests().length > 0 ? 'the first thing to say' : 'Go on') : answer.join(' '),
    );
    await stage('echoes = true');
    await converse();
    await speakIn(BARGE);
    await until(() => belfry.model.requests.filter(({ audio }) => audio).length >= 3);
    await see('Listening.');
    expect([await sent(), spoken]).toEqual([['Go on'], answer]);
    expect((await stage('played')).map(({ stoppedAt }) => Boolean(stoppedAt))).toEqual([true, false, false]);
  });

  test('"yes" gives no approval and denies none, and a due reminder is read out', async () => {
    script(['Run it', 'Yes, approve'], (_, [result]) => (result ? 'It ran.' : call('shell', { command: 'echo hi' })));
    await converse();
    await speakIn(BARGE);
    await until(() => spoken.includes('This needs your approval. Use the buttons on the screen.'));
    await speakIn(BARGE);
    await see('Use the buttons on the screen.');
    expect([await sent(), (await belfry.api.prompts.list({ chat })).items.length]).toEqual([['Run it'], 1]);
    await press('Approve');
    await until(() => spoken.includes('It ran.'));
    await belfry.api.followUps.create({ when: 'in 1 second', reminder: 'Tea is ready' });
    await until(() => spoken.includes('Tea is ready'));
  });

  test('a conversation follows the chat on the screen, and leaves the approval of a typed message open', async () => {
    script(['Yes', 'Hello'], (lastUser) =>
      lastUser.endsWith('Run it') ? call('shell', { command: 'echo hi' }) : 'Hi.',
    );
    await belfry.api.chats.send(chat, 'Run it');
    await see('Allow shell?');
    await converse();
    await speakIn(BARGE);
    await see('Use the buttons on the screen.');
    expect(await sent()).toEqual(['Run it']);
    await page.evaluate("history.pushState(null, '', '/chat/local:other')");
    await gone('Use the buttons on the screen.');
    await speakIn(BARGE);
    await belfry.message('local:other', ({ text }) => text === 'Hi.');
  });

  test('on a phone, the buttons leave the message its width', async () => {
    await page.setViewportSize({ width: 390, height: 780 });
    await button('Listen for “hey belfry”').waitFor();
    const box = await page.locator('.composer textarea').boundingBox();
    await page.setViewportSize({ width: 1280, height: 860 });
    expect(box!.width).toBeGreaterThan(300);
  });

  test('the wake phrase starts a conversation, and nothing from before it is kept or sent on', async () => {
    belfry.write('heard.txt', 'a private matter');
    await setVoice({ listen: scripted(), wake_listener: { command: 'cat heard.txt' } });
    script(['And tomorrow?']);
    await press('Listen for “hey belfry”');
    await see('Waiting for the wake phrase.');
    await see('Microphone on');
    const [response] = await Promise.all([page.waitForResponse('**/voice/wake'), speakIn(BARGE)]);
    expect(await response.json()).toEqual({ woke: false, text: '' });
    belfry.write('heard.txt', 'a private matter. Hey, Belfry: what is due?');
    await speakIn(BARGE);
    await until(() => spoken.includes('Fine.'));
    expect(belfry.model.requests.filter(({ audio, raw }) => audio || raw.includes('private matter'))).toEqual([]);
    await speakIn(BARGE);
    await until(async () => (await sent()).length === 2);
    expect(await sent()).toEqual(['And tomorrow?', 'what is due?']);
    expect(belfry.log()).not.toContain('private matter');
    await page.getByRole('link', { name: 'Jobs' }).click();
    await see('Microphone on');
    await press('End');
    await gone('Microphone on');
  });

  test('a remote listener is refused for the wake phrase, before the microphone opens', async () => {
    await setVoice({ listen: { provider: 'openai', name: 'gpt-transcribe' } });
    await press('Listen for “hey belfry”');
    await see('needs a listener on this machine');
    expect(await stage('streams.length')).toBe(0);
  });

  test('hold to talk: silence, noise, a failing service, the limit and a refusal start no turn', async () => {
    script(['[BLANK_AUDIO]']);
    await holdWhile(recordingOf(' '));
    await see('There was no sound.');
    await holdWhile(noise());
    await see('No words could be heard');
    belfry.model.answer(() => ({ status: 503 }));
    await holdWhile(recordingOf(BARGE));
    await see(/ear-\d.*503/);
    await stage('refuses = true');
    await press('Talk with Belfry');
    await see('The browser refused the microphone.');
    await stage('refuses = false');
    await page.evaluate(
      '{ const later = setTimeout; setTimeout = (run, ms, ...more) => later(run, ms === 120000 ? 1500 : ms, ...more); }',
    );
    await button('Hold to talk').hover();
    await page.mouse.down();
    await see('over two minutes');
    await page.mouse.up();
    await press('Close');
    await converse();
    await speakIn(`${BARGE} ${BARGE}`);
    await see('over two minutes');
    await press('End');
    expect(chatRequests()).toEqual([]);
  });

  test("with no voice.speak, the browser's voice reads the answer to a held message", async () => {
    await setVoice({ listen: scripted(), speak: undefined });
    await page.evaluate(
      '{ stage.said = []; speechSynthesis.speak = (each) => { stage.said.push(each.text); setTimeout(each.onend); }; }',
    );
    script(['Hello'], () => 'See [the plan](https://example.org/plan).\n\n- Eggs\n- Milk');
    await holdWhile(recordingOf(BARGE));
    await until(async () => (await stage('said')).length === 3);
    expect([await stage('said'), spoken]).toEqual([['See the plan.', 'Eggs', 'Milk'], []]);
  });
});
