// `belfry config`: through the running Belfry, so that a change is in use when the command ends, or else on the file.
import { stringify } from 'yaml';
import { findHome, type Home } from '../config/home';
import { loadConfig, writtenSettings } from '../config/load-config';
import { loadVariables } from '../config/variables';
import { invalid } from '../domain/errors';
import { type Fields, isFields } from '../domain/json';
import type { ShownSettings } from '../domain/settings/shown-settings';
import { parseYaml } from '../lib/yaml-file';
import { readKey, writtenPath } from '../services/settings/keys';
import { valueAt } from '../services/settings/masks';
import { changeSettings, showSettings, stillBad } from '../services/settings/settings';
import { api, isDown } from './api';
import { FAILED, type JsonOption, print, printJson, restartNote, show, warn } from './output';

export async function get(key: string | undefined, { json }: JsonOption): Promise<void> {
  const path = key === undefined ? [] : readKey(key).path;
  const shown = await askOrRead(
    () => api().settings.get(),
    (home) => showSettings(loadConfig(home)),
  );
  const { needs_restart, problem, ...settings } = shown;
  const value = valueAt(settings, path);
  if (json) printJson(key === undefined ? shown : (value ?? null));
  else if (value === undefined) warn(`${key} is not set.`, 'dim');
  else print(typeof value === 'string' ? value : stringify(value, { lineWidth: 0 }).trimEnd());
  if (needs_restart.length > 0) warn(restartNote(needs_restart), 'yellow');
  if (problem) warn(`These are the last good settings, because of this:\n${problem}`, 'yellow');
}

export async function set(key: string, text: string, options: JsonOption): Promise<void> {
  const written = text === 'null' && writtenPath(writtenSettings(findHome()), key);
  const { path, type } = written ? { path: written } : readKey(key);
  const value = readValue(key, text, type);
  const patch = path.reduceRight((inner, name) => ({ [name]: inner }), value) as Fields;
  const shown = await askOrRead(
    () => api().settings.change(patch),
    (home) => changeSettings({ home }, patch),
  );
  show(options, shown, ({ needs_restart, problem }) => {
    if (problem) return stillBad(problem);
    const now = valueAt(shown, path);
    const said =
      now === undefined ? `${key} is not set.` : `${key}: ${inOneLine(now)}${value === null ? ' (the default)' : ''}`;
    return needs_restart.length > 0 ? `${said}\n${restartNote(needs_restart)}` : said;
  });
  if (shown.problem) process.exitCode = FAILED;
  else for (const note of leftFromOldProvider(patch, shown)) warn(note, 'yellow');
}

/** A change keeps what it does not name, so another provider's key would go to the old address. */
function leftFromOldProvider(patch: unknown, shown: ShownSettings, path: string[] = []): string[] {
  if (!isFields(patch)) return [];
  if (!patch.provider)
    return Object.entries(patch).flatMap(([name, inner]) => leftFromOldProvider(inner, shown, [...path, name]));
  return ['base_url', 'api_key_env']
    .filter((name) => !(name in patch))
    .map((name) => [...path, name])
    .filter((at) => valueAt(shown, at) !== undefined)
    .map(
      (at) =>
        `${at.join('.')} is still ${valueAt(shown, at)}. If that was the old provider's, run: belfry config unset ${at.join('.')}`,
    );
}

function readValue(key: string, text: string, type?: string): unknown {
  // As YAML, a model named 4.1 would be a number, and "#" would begin a comment.
  if (type === 'string' && !/^(null$|["'])/.test(text)) return text;
  const { data } = parseYaml(text, `The value of ${key}`);
  if (data === null && text !== 'null')
    throw invalid(`That is no value. To go back to the default, run: belfry config unset ${key}`);
  if (type === 'array' && data !== null && !Array.isArray(data))
    throw invalid(`${key}: expected a list, such as "[one, another]" or "[]"`);
  return data;
}

async function askOrRead(
  ask: () => Promise<ShownSettings>,
  read: (home: Home) => ShownSettings,
): Promise<ShownSettings> {
  try {
    return await ask();
  } catch (error) {
    const home = findHome();
    // The Belfry at BELFRY_URL has another file than this home's.
    if (!isDown(error) || loadVariables(home).BELFRY_URL) throw error;
    return read(home);
  }
}

const inOneLine = (value: unknown): string =>
  stringify(value, { lineWidth: 0, collectionStyle: 'flow', flowCollectionPadding: false }).trimEnd();
