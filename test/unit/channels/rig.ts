import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addQuestion } from '../../../src/activities/deliveries/questions';
import { send } from '../../../src/activities/deliveries/send';
import { type Inbox, openAdapter } from '../../../src/channels/adapter';
import { channelOf } from '../../../src/channels/registry';
import { prepareHome } from '../../../src/config/home';
import { loadConfig } from '../../../src/config/load-config';
import { redactor } from '../../../src/config/redact';
import type { Incoming } from '../../../src/domain/chats/message';
import { wordsOf } from '../../../src/domain/chats/parts';
import type { Content } from '../../../src/domain/deliveries/delivery';
import { messageOf } from '../../../src/domain/errors';
import { speakerOf } from '../../../src/domain/people/people';
import { HOUR } from '../../../src/domain/time/duration';
import { adapterOf } from '../../../src/services/deliveries/hosts';
import { openStore } from '../../../src/store/open';
import { clientThatHears, runActivity } from '../../support/activities';
import { until } from '../../support/waiting';
import { temporaryHome } from '../home/temporary-home';
import type { Fixture } from './fixture';

export type Rig<Service = any> = Awaited<ReturnType<typeof startRig<Service>>>;

/** The real activities and a real store, with one channel set up against its fixture. */
export async function startRig<Service = any>(scheme: string, settings = {}) {
  const fixture: Fixture<Service> = await require(`./fixtures/${scheme}`).start();
  const home = temporaryHome({ config: JSON.stringify({ ...fixture.settings, ...settings }) });
  prepareHome(home);
  const config = {
    ...loadConfig(home),
    variables: { BELFRY_API_TOKEN: 'the-api-token-of-the-rig', ...fixture.variables },
  };
  const store = await openStore(config);
  const deps: any = {
    config,
    store,
    temporal: clientThatHears(),
    log: { info() {}, warn() {} },
    redact: redactor(config),
    upSinceMs: 0,
    hostQueue: 'belfry',
  };
  await fixture.prepare?.(deps);
  const run = (activity: any, input: object, info?: object) => runActivity(activity, deps, input, info);
  const event = { type: 'job.result', timestamp: new Date().toISOString(), data: {} };
  const stops: (() => Promise<void>)[] = [];
  return {
    fixture,
    deps,
    config,
    store,
    run,
    arrived: async () => fixture.arrived(store),
    writeFile: (name: string, content: string) => writeFileSync(join(home.workspace, name), content),
    /** One try at a result, which is stored under the id "d" unless it is there. */
    async deliver(content: Partial<Content> = {}, target = fixture.target) {
      const result = { kind: 'result', text: 'Hello', plain: true, event, ...content } as const;
      await store.deliveries.add({ id: 'd', source: 'run', target, content: result });
      await run(send, { id: 'd' });
    },
    /** Sends an approval, whose id is "ap_1". */
    async ask(text = 'May I?') {
      const approval = { kind: 'approval', chat: fixture.target, text, timeoutMs: HOUR };
      await run(addQuestion, { ...approval, id: 'ap_1', source: 'turn' });
      await run(send, { id: 'ap_1' });
    },
    /** Takes its step of `init` with these answers, and gives the outcome and the settings afterwards. */
    async setUp(...answers: string[]) {
      const secrets: Record<string, string> = {};
      const next = async (_: string, byDefault = '') => answers.shift() || byDefault;
      const dialog = { say() {}, ask: next, secret: next, running: async () => undefined };
      const adapter = await openAdapter(channelOf(fixture.target)!, { config: { ...config, variables: {} } });
      const outcome = await adapter.setup!({
        ...dialog,
        saveSecret: (name, value) => Object.assign(secrets, { [name]: value }),
      }).catch(messageOf);
      return { outcome, secrets, settings: loadConfig(home).settings };
    },
    adapter: () => adapterOf(deps, channelOf(fixture.target)!),
    /** Runs its receiver, and resolves once that receives. `inbox` replaces parts of one that takes everything. */
    async listen(inbox: Partial<Inbox> = {}) {
      const [heard, taps] = [[] as Incoming[], [] as string[]];
      const receiver = (await adapterOf(deps, channelOf(fixture.target)!)).receive!({
        message: async (message) => void heard.push(message),
        tap: async ({ data }) => `Tap ${taps.push(data)}`,
        knows: (sender) => speakerOf(sender, config.settings) !== undefined,
        join: async () => 'none',
        moved: async () => {},
        commands: [{ name: 'today', description: 'The day' }],
        log: deps.log,
        ...inbox,
      })!;
      const stopping = new AbortController();
      const running = receiver.run(stopping.signal);
      const stop = () => {
        stopping.abort();
        return running;
      };
      stops.push(stop);
      await until(() => !['standby', 'starting'].includes(receiver.status?.().state ?? 'on'));
      return {
        heard,
        taps,
        stop,
        status: () => receiver.status!(),
        words: () => heard.map(({ parts }) => wordsOf(parts)),
      };
    },
    async close() {
      await Promise.all(stops.map((stop) => stop()));
      await Promise.all([fixture.close(), store.close()]);
    },
  };
}
