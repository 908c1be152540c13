import { type Dialog, openAdapter } from '../../channels/adapter';
import type { Channel } from '../../channels/channel';
import { CHANNELS } from '../../channels/registry';
import type { Config } from '../../config/config';
import { findHome, type Home, prepareHome, publishedAddress } from '../../config/home';
import { loadConfig, saveSettings } from '../../config/load-config';
import { invalid, messageOf } from '../../domain/errors';
import { excerpt } from '../../domain/text';
import { formatInstant, isZone } from '../../domain/time/zone';
import { setUpNetwork } from '../../lib/network';
import { api } from '../api';
import { FAILED, print, warn } from '../output';
import { Interview, type Step, saveSecret } from './interview';
import { setUpModel } from './model';
import { setUpSandbox } from './sandbox';
import { setUpSearch } from './search';
import { VOICE_STEPS } from './voice';

const OFFERED = CHANNELS.filter(({ setup }) => setup === 'offered');

const VOICE = 'voice';

/** With `only`, the name of a channel or `voice`, it sets up only that. */
export async function init({ sandbox }: { sandbox?: boolean } = {}, only?: string): Promise<void> {
  const named = only === undefined ? undefined : stepsNamed(only);
  const home = findHome();
  prepareHome(home);
  // Settings that cannot be read are reported before any question is asked.
  const config = loadConfig(home);
  setUpNetwork(config.variables);
  const steps: [string, Step][] = named ?? [
    ['Model', setUpModel],
    ['Time zone', setUpZone],
    ...CHANNELS.filter(({ setup }) => setup === 'first').map(stepOf),
    ['Sandbox', setUpSandbox(sandbox)],
    ['Web search', setUpSearch],
    ['More channels, and voice', chooseMore((chosen) => steps.push(...chosen))],
  ];
  print(`Setting up Belfry in ${home.root}. Enter keeps what is there.`);
  const interview = new Interview();
  const failed: string[] = [];
  try {
    for (const [title, step] of steps) {
      print(`\n${title}`, 'bold');
      if (!(await attempt(step, interview, home))) failed.push(title);
    }
  } finally {
    interview.close();
  }
  print('\nSettings are in config.yaml, and keys in .env.');
  print(publishedAddress(home) ? 'A running Belfry uses them at once.' : 'Start Belfry with: belfry up');
  if (failed.length === 0) return;
  warn(`Not working yet: ${failed.join(', ')}. Run belfry init again.`, 'red');
  process.exitCode = FAILED;
}

async function attempt(step: Step, interview: Interview, home: Home): Promise<boolean> {
  do {
    try {
      print(await step(interview, loadConfig(home)), 'green');
      return true;
    } catch (error) {
      warn(messageOf(error), 'red');
    }
  } while (interview.canRetry && (await interview.confirm('Try again?')) && interview.canRetry);
  return false;
}

function stepsNamed(written: string): [string, Step][] {
  const name = written.toLowerCase().replace('-', '');
  if (name === VOICE) return VOICE_STEPS;
  const all = CHANNELS.filter(({ setup }) => setup);
  const found = all.find(({ scheme }) => scheme === name);
  if (found) return [stepOf(found)];
  throw invalid(`There is no channel "${excerpt(written, 40)}" to set up. Name one of ${namesOf(all)}.`);
}

const namesOf = (channels: Channel[]): string => [...channels.map(({ scheme }) => scheme), VOICE].join(', ');

function chooseMore(take: (chosen: [string, Step][]) => unknown): Step {
  return async (interview) => {
    const answer = await interview.ask(`Which of ${namesOf(OFFERED)} (Enter skips)`);
    const chosen = new Map(
      answer
        .split(/[\s,]+/)
        .filter(Boolean)
        .flatMap(stepsNamed),
    );
    take([...chosen]);
    return chosen.size > 0 ? `Next: ${[...chosen.keys()].join(', ')}.` : 'Skipped. To add one later: belfry init slack';
  };
}

function stepOf(channel: Channel): [string, Step] {
  const step: Step = async (interview, config) => {
    const adapter = await openAdapter(channel, { config });
    return (await adapter.setup?.(dialogFor(channel, interview, config))) ?? '';
  };
  return [channel.label, step];
}

function dialogFor({ scheme }: Channel, interview: Interview, config: Config): Dialog {
  return {
    say: (text) => print(text),
    ask: (question, byDefault) => interview.ask(question, byDefault),
    secret: (question) => interview.secret(question),
    saveSecret: (name, value) => saveSecret(config, name, value),
    async running() {
      try {
        return (await api().status()).channels.find((each) => each.scheme === scheme);
      } catch {
        return undefined;
      }
    },
  };
}

const setUpZone: Step = async (interview, { home, settings }) => {
  const answer = await interview.ask('Your time zone, or a city that names one', settings.timezone);
  const timezone = zoneNamed(answer);
  if (!timezone) throw invalid('That is not a time zone. Use an IANA name such as Europe/Berlin, or UTC.');
  // Saved even if it is the host's, so that times stay yours when the home moves to a server.
  saveSettings(home, { timezone });
  return `It is now ${formatInstant(Date.now(), timezone)} in ${timezone}.`;
};

/** "new york" means America/New_York. */
function zoneNamed(answer: string): string | undefined {
  const wanted = `/${answer.toLowerCase().replaceAll(' ', '_')}`;
  const matches = Intl.supportedValuesOf('timeZone').filter((zone) => `/${zone.toLowerCase()}`.endsWith(wanted));
  if (matches.length === 1) return matches[0];
  return isZone(answer) ? answer : undefined;
}
