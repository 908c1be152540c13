import { statSync } from 'node:fs';
import { secretNames } from '../channels/channel';
import { CHANNELS } from '../channels/registry';
import { TOKEN_FORM } from '../domain/access/token';
import { variablesIn } from '../domain/models/model';
import { configuredModels } from '../domain/models/model-choice';
import { mcpServersOf } from '../domain/settings/mcp';
import type { Settings } from '../domain/settings/settings';
import { escapeRegExp } from '../domain/text';
import { PROXY_VARIABLE, proxySecrets } from '../lib/proxy';
import type { Config, Variables } from './config';
import { savedVariables } from './variables';

export const MASK = '[redacted]';
export const SECRET_NAME = /(^|_)(API)?(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?)(_|$)/i;
/** Belfry's own variables that are no secret, and that its messages need to show. */
const PLAIN_NAME = /^(BELFRY_(HOME|LOG_LEVEL|MODEL_SERVERS|TEMPORAL_BIN)|TEMPORAL_(ADDRESS|NAMESPACE|TLS_\w+_PATH))$/;
/** Masking a shorter value, such as `1` or `true`, would garble ordinary text. */
const MIN_LENGTH = 6;
/** While a key is being replaced, one variable lists the new and the old. Shorter parts are ordinary words. */
const MIN_LISTED_LENGTH = 24;

/** Only their hashes are kept, so they are known by their form. */
const SCOPED_TOKEN = new RegExp(TOKEN_FORM, 'g');

/** Masks every secret that Belfry knows of or has known, including those in a `.env` that is not yet applied. */
export function redactor(config: Config): (text: string) => string {
  const { home } = config;
  const secrets = new Set<string>();
  let pattern: RegExp | undefined;
  let seenSettings: Settings | undefined;
  let seenVersion = '';

  function learn(variables: Variables, isSecret: (name: string) => boolean): void {
    for (const secret of secretsIn(variables, isSecret)) secrets.add(secret);
    pattern = patternOf(secrets);
  }

  function noticeSecrets(): void {
    if (config.settings !== seenSettings) {
      seenSettings = config.settings;
      const named = namedVariables(seenSettings);
      learn(config.variables, (name) => SECRET_NAME.test(name) || named.includes(name));
      for (const values of writtenValues(seenSettings))
        learn(values, (name) => SECRET_NAME.test(name) || /^authorization$/i.test(name));
    }
    try {
      const { ino, mtimeMs, size } = statSync(home.secrets, { throwIfNoEntry: false }) ?? {};
      const version = `${ino} ${mtimeMs} ${size}`;
      if (version === seenVersion) return;
      seenVersion = version;
      learn(savedVariables(home), (name) => !PLAIN_NAME.test(name));
    } catch {
      // A file that cannot be read has given Belfry no new secret either.
    }
  }

  noticeSecrets();
  return (text) => {
    noticeSecrets();
    return (pattern ? text.replace(pattern, MASK) : text).replace(SCOPED_TOKEN, MASK);
  };
}

function namedVariables(settings: Settings): (string | undefined)[] {
  const { hooks, tools, voice } = settings;
  const speech = [voice.listen, voice.speak, voice.wake_listener].flatMap((engine) => engine ?? []);
  return [
    ...[...configuredModels(settings), ...speech].flatMap(({ api_key_env, headers }) => [
      api_key_env,
      ...variablesIn(headers),
    ]),
    ...Object.values(tools.headers).flatMap(variablesIn),
    ...Object.values(hooks).map((each) => each.secret_env),
    ...Object.values(settings.a2a.agents).map((each) => each.token_env),
    ...CHANNELS.flatMap((channel) => secretNames(channel, settings)),
    ...Object.values(mcpServersOf(settings)).flatMap(({ token_env, secrets, headers }) => [
      token_env,
      ...secrets,
      ...variablesIn(headers),
    ]),
  ];
}

/** READMEs have people paste a key into the settings themselves. */
function writtenValues({ tools, mcpServers }: Settings): Variables[] {
  const values = [
    ...Object.values(tools.headers),
    ...Object.values(mcpServers).flatMap(({ env, headers = {} }) => [env, headers]),
  ];
  const bare = ([name, value]: [string, string]): string[] => [
    name.replaceAll('-', '_'),
    value.replace(/^(?:Bearer|Basic|token) /i, ''),
  ];
  return values.map((each) =>
    Object.fromEntries(
      Object.entries(each)
        .filter(([, value]) => !value.includes('${'))
        .map(bare),
    ),
  );
}

function secretsIn(variables: Variables, isSecret: (name: string) => boolean): string[] {
  return Object.entries(variables)
    .flatMap(([name, value = '']) => {
      // Messages need to show a proxy's address, and `no_proxy` lists ordinary hosts.
      if (PROXY_VARIABLE.test(name)) return proxySecrets(value);
      return [
        ...(isSecret(name) ? [value, ...value.split(/[\s,]+/).filter((key) => key.length >= MIN_LISTED_LENGTH)] : []),
        /^[\w+]+:\/\/[^:/@]*:([^/]+)@/.exec(value)?.[1] ?? '',
      ];
    })
    .filter((value) => value.length >= MIN_LENGTH)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
}

/** Longest first, so that a secret which starts with another is masked whole. */
function patternOf(secrets: Set<string>): RegExp | undefined {
  const escaped = [...secrets].sort((a, b) => b.length - a.length).map((s) => escapeRegExp(s));
  return escaped.length > 0 ? new RegExp(escaped.join('|'), 'g') : undefined;
}
