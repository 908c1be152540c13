import { EventEmitter } from 'node:events';
import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../domain/errors';
import type { Settings } from '../domain/settings/settings';
import type { Config, Variables } from './config';
import type { Home } from './home';

const POLL_MS = 500;
/** Longer than a poll: an editor may empty a file before it writes, and an empty file is valid. */
const SETTLE_MS = 700;

/** Sockets, database connections and plugins are opened once, so these, the ports and `plugins` keep the values of the start. */
const FIXED_VARIABLE = /^(TEMPORAL_|BELFRY_(DATABASE_URL|PAYLOAD_KEY|TEMPORAL_BIN)$)/;

type Snapshot = Pick<Config, 'settings' | 'variables'>;

const pick = (variables: Variables, fixed: boolean): Variables =>
  Object.fromEntries(Object.entries(variables).filter(([name]) => FIXED_VARIABLE.test(name) === fixed));

function fixedValues({ settings, variables }: Snapshot): Record<string, unknown> {
  const { http, temporal, plugins } = settings;
  const ports = { 'http.port': http.port, 'temporal.port': temporal.port, 'temporal.ui_port': temporal.ui_port };
  return { 'http.host': http.host, ...ports, plugins: JSON.stringify(plugins), ...pick(variables, true) };
}

/** The names of the settings and variables that differ, and that only a restart applies. */
export function needsRestart(before: Snapshot, after: Snapshot): string[] {
  const [old, now] = [fixedValues(before), fixedValues(after)];
  return Object.keys({ ...old, ...now }).filter((name) => old[name] !== now[name]);
}

function keepingFixed(running: Snapshot, saved: Snapshot): Snapshot {
  const { http, temporal, plugins } = running.settings;
  return {
    settings: {
      ...saved.settings,
      plugins,
      http: { ...saved.settings.http, host: http.host, port: http.port },
      temporal: { ...saved.settings.temporal, port: temporal.port, ui_port: temporal.ui_port },
    },
    variables: { ...pick(saved.variables, false), ...pick(running.variables, true) },
  };
}

/** The settings of a running Belfry. They follow `config.yaml` and `.env`, and a bad file leaves the last good ones. */
export class LiveConfig implements Config {
  readonly home: Home;
  settings: Settings;
  variables: Variables;
  private hadFile: boolean;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(
    { home, settings, variables }: Config,
    private readonly load: (home: Home, inUse: Variables) => Config,
  ) {
    this.home = home;
    this.settings = settings;
    this.variables = variables;
    this.hadFile = existsSync(home.config);
  }

  onChange(listener: () => void): () => void {
    this.events.on('change', listener);
    return () => this.events.off('change', listener);
  }

  /** Throws if a file is bad, and then nothing changes. */
  reload(): void {
    const hasFile = existsSync(this.home.config);
    if (this.hadFile && !hasFile)
      throw invalid(`${this.home.config} is gone. Put it back, or save an empty one for the defaults.`);
    const next = keepingFixed(this, this.load(this.home, this.variables));
    this.hadFile = hasFile;
    if (isDeepStrictEqual(next, { settings: this.settings, variables: this.variables })) return;
    Object.assign(this, next);
    this.events.emit('change');
  }

  /** Polls, since that also works through links, mounts and editors that replace a file. Gives the function that stops it. */
  watch(onBadFile: (error: unknown) => void): () => void {
    const files = [this.home.config, this.home.secrets];
    const settled = setTimeout(() => {
      try {
        this.reload();
      } catch (error) {
        onBadFile(error);
      }
    }, SETTLE_MS).unref();
    const touched = (): void => void settled.refresh();
    for (const file of files) watchFile(file, { interval: POLL_MS, persistent: false }, touched);
    return () => {
      clearTimeout(settled);
      for (const file of files) unwatchFile(file, touched);
    };
  }
}
