import type { z } from 'zod';
import { presumedChannel } from '../channels/plugin-addresses';
import { presuming } from '../channels/registry';
import { invalid } from '../domain/errors';
import { fieldsOf } from '../domain/json';
import { listedPlugins, PluginsSettings } from '../domain/plugins/plugin';
import { type Settings, SettingsFile } from '../domain/settings/settings';
import { type Checked, check, listProblems } from '../domain/validate';
import { whileEditing } from '../lib/lock';
import { checkProxies } from '../lib/proxy';
import { readOptionalFile, writeTextFile } from '../lib/text-file';
import { parseYaml } from '../lib/yaml-file';
import { patchYaml } from '../lib/yaml-patch';
import type { Config } from './config';
import type { Home } from './home';
import { loadVariables, logLevelOf } from './variables';

/** Settings to change, nested as in the file. Sections merge, lists replace, and `undefined` removes a key. */
type SettingsPatch = { [Key in keyof Settings]?: unknown };

/** The one setting whose null is a value of its own, and not a request for the default. */
const KEEPS_NULL = 'cron.notify_session';

/** What `readOptionalFile` reads back. */
const MAX_FILE_BYTES = 1024 * 1024;

export function loadConfig(home: Home): Config {
  const settings = readSettings(readOptionalFile(home.config), home.config);
  const variables = loadVariables(home);
  checkProxies(variables);
  logLevelOf(variables);
  return { home, settings, variables };
}

/** What config.yaml holds, valid or not. */
export const writtenSettings = (home: Home): unknown => parseYaml(readOptionalFile(home.config), home.config).data;

/**
 * Edits config.yaml and keeps its comments. Nothing is written unless the result is valid, or has fewer problems than
 * before and no new one, so that a bad file can be corrected step by step. Gives no settings while it is still bad.
 */
export function saveSettings(home: Home, patch: SettingsPatch): Settings | undefined {
  return whileEditing(home, () => {
    const text = patchYaml(readOptionalFile(home.config), home.config, patch);
    if (Buffer.byteLength(text) > MAX_FILE_BYTES) throw invalid(`${home.config} would be over 1 MB. Set less.`);
    const [before, after] = [problemsOf(writtenSettings(home)), problemsOf(parseYaml(text, home.config).data)];
    const isPartRepair =
      after.length > 0 && after.length < before.length && after.every((each) => before.includes(each));
    // A text that is never written has no lines to point to.
    const settings = isPartRepair ? undefined : readSettings(text, home.config, () => '');
    writeTextFile(home.config, text);
    return settings;
  });
}

function checkSettings(data: unknown): Checked<z.output<typeof SettingsFile>> {
  const written = withoutBlanks(data, []) ?? {};
  const plugins = listedPlugins(PluginsSettings.safeParse(fieldsOf(written).plugins).data ?? []);
  return presuming(
    plugins.map(({ name }) => presumedChannel(name)),
    () => check(SettingsFile, written),
  );
}

function problemsOf(data: unknown): string[] {
  const checked = checkSettings(data);
  return checked.ok ? [] : checked.problems.map(({ text }) => text);
}

function readSettings(text: string, name: string, place = (line: number) => `${name}, line ${line}: `): Settings {
  const { data, lineOf } = parseYaml(text, name);
  const checked = checkSettings(data);
  if (checked.ok) return { ...checked.value, timezone: checked.value.timezone ?? hostZone() };
  const located = checked.problems.slice(0, 100).map(({ path, text }) => ({ line: lineOf(path), text }));
  located.sort((a, b) => a.line - b.line);
  throw invalid(listProblems(located.map(({ line, text }) => place(line) + text)));
}

function hostZone(): string {
  const zone: string | undefined = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return zone && zone !== 'Etc/Unknown' ? zone : 'UTC';
}

const isSection = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === '[object Object]';

/** A key with no value, or a section with no keys, asks for the default. */
function withoutBlanks(value: unknown, path: string[]): unknown {
  if (value === null) return path.join('.') === KEEPS_NULL ? null : undefined;
  if (Array.isArray(value)) return value.map((item) => withoutBlanks(item, [...path, '[]']));
  if (!isSection(value)) return value;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, withoutBlanks(item, [...path, key])])
    .filter(([, item]) => item !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
