import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { invalid, messageOf } from '../domain/errors';
import { readOptionalFile, writeTextFile } from '../lib/text-file';

/** Where everything of one Belfry lives. */
export interface Home {
  root: string;
  config: string;
  secrets: string;
  /** The owner's persona and standing instructions for the agent. */
  soul: string;
  store: string;
  temporalStore: string;
  /** What `temporal.db` was before a change of Temporal's version. */
  oldTemporal: string;
  scripts: string;
  skills: string;
  /** Where `belfry plugin new` writes. */
  plugins: string;
  workspace: string;
  /** The record of the folders that the agent has changed without an approval. */
  sandbox: string;
  /** The logs of the commands that run in the background. */
  commands: string;
  logs: string;
  /** What only matters while Belfry runs: its lock, process ids and address. */
  run: string;
}

export function homeAt(folder: string): Home {
  const root = resolve(folder);
  return {
    root,
    config: join(root, 'config.yaml'),
    secrets: join(root, '.env'),
    soul: join(root, 'SOUL.md'),
    store: join(root, 'belfry.db'),
    temporalStore: join(root, 'temporal.db'),
    oldTemporal: join(root, 'old-temporal'),
    scripts: join(root, 'scripts'),
    skills: join(root, 'skills'),
    plugins: join(root, 'plugins'),
    workspace: join(root, 'workspace'),
    sandbox: join(root, 'sandbox'),
    commands: join(root, 'commands'),
    logs: join(root, 'logs'),
    run: join(root, 'run'),
  };
}

export const findHome = (): Home => homeAt(process.env.BELFRY_HOME || join(homedir(), '.belfry'));

/** Makes the home's folders and closes them to other users: they hold keys, and histories in plain text. */
export function prepareHome(home: Home): void {
  try {
    for (const folder of [home.root, home.scripts, home.skills, home.workspace, home.logs, home.run]) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
    chmodSync(home.root, 0o700);
  } catch (error) {
    throw invalid(
      `Cannot use ${home.root} as Belfry's home (${messageOf(error)}). Set BELFRY_HOME to a folder of yours.`,
    );
  }
}

const fileOf = (home: Home): string => join(home.run, 'api.url');

/** Lets a command find the running Belfry without reading its settings. Returns the function that takes it back. */
export function publishAddress(home: Home, url: string): () => void {
  writeTextFile(fileOf(home), `${url}\n`);
  return () => forgetAddress(home);
}

export const forgetAddress = (home: Home): void => rmSync(fileOf(home), { force: true });

export const publishedAddress = (home: Home): string | undefined => readOptionalFile(fileOf(home)).trim() || undefined;
