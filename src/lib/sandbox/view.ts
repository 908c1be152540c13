// What one sandboxed command sees and may write, on any platform.

import { mkdirSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Config } from '../../config/config';
import { BelfryError } from '../../domain/errors';
import { isInside, workingFolder } from '../files/paths';
import { pluginPaths } from '../plugin-files';
import { PACKAGE_ROOT } from '../version';
import { type Change, plantedLinkTo, readChanges } from './changes';
import { Mounts } from './mounts';
import { entryAt, namesIn, ownersHome, ownFiles, searchPath, trace } from './paths';
import { privateSystemPaths, SYSTEM_FOLDERS, systemPaths, toolchainPaths } from './toolchains';

export interface View {
  mounts: Mounts;
  /** The real path of the working folder. */
  cwd: string;
  /** The outermost folders that it can write. */
  writable: string[];
}

/** A folder that holds one of these is too wide to be opened. */
const OF_THE_HOST = [...SYSTEM_FOLDERS, '/etc', '/var', '/run', '/dev', '/boot', '/private/etc', '/private/var'];
const KERNEL = /^\/(proc|sys)(\/|$)/;

export function systemMounts(): Mounts {
  const mounts = new Mounts();
  for (const path of systemPaths()) mounts.show(path, 'read');
  for (const path of privateSystemPaths()) mounts.hide(path);
  for (const path of ['/tmp', '/var/tmp']) mounts.set(trace(path).real, 'fresh');
  return mounts;
}

/** Throws if the agent may have pointed the working folder elsewhere. */
export function soundWorkingFolder({ home }: Config, workdir: string | null, changes: Change[]): string {
  const folder = workingFolder(home, workdir);
  const { real } = trace(folder);
  const link = !isInside(trace(home.workspace).real, real) && plantedLinkTo(changes, folder);
  if (!link) return real;
  throw new BelfryError(
    'forbidden',
    `Nothing was run: the working folder leads through ${link}, a link that a sandboxed command may have made. Remove it, or name the folder by its real path.`,
  );
}

/** `reads` are files that this one command is handed. */
export function viewOf(config: Config, workdir: string | null, reads: string[] = []): View {
  const changes = readChanges(config);
  const cwd = soundWorkingFolder(config, workdir, changes);
  const workspace = trace(config.home.workspace).real;
  const home = trace(ownersHome(config));
  const own = ownFiles(config);
  const hidden = own.map((path) => trace(path).real);
  const toolchains = toolchainPaths(config, (path) => !plantedLinkTo(changes, path));
  const mounts = systemMounts();

  function open(name: string): void {
    const { real } = trace(name);
    if (KERNEL.test(real) || OF_THE_HOST.some((path) => isInside(real, path))) return;
    mounts.show(name, 'write');
    if (isInside(real, home.real)) openOwnersHome(mounts, home.real);
  }

  for (const link of home.links) mounts.set(link, 'link');
  if (home.real !== '/') mounts.set(home.real, 'fresh');
  if (!isInside(workspace, cwd)) open(workingFolder(config.home, workdir));
  for (const path of [...toolchains, ...reads]) mounts.show(path, 'read');
  for (const path of hidden) mounts.hide(path);
  if (!hidden.includes(workspace)) open(config.home.workspace);
  // The workspace may be a link to a folder that holds some of them.
  for (const path of hidden) if (isInside(workspace, path)) mounts.hide(path);
  const programs = guardPrograms(config, mounts, toolchains);
  for (const path of [...own, ...programs, config.home.workspace, ownersHome(config)]) mounts.anchor(path);
  // One that was not opened is there, and empty.
  if (!['read', 'write'].includes(mounts.accessTo(cwd) ?? '') && cwd !== '/') mounts.set(cwd, 'hidden');

  const isOutermost = (path: string): boolean => mounts.accessTo(dirname(path)) !== 'write';
  const writable = mounts.list().flatMap(([path, access]) => (access === 'write' && isOutermost(path) ? [path] : []));
  return { mounts, cwd, writable };
}

/** Its dot files hold keys, and start programs at the next login. So only its other folders can be written. */
function openOwnersHome(mounts: Mounts, home: string): void {
  mounts.set(home, 'hidden');
  for (const name of namesIn(home)) {
    const path = join(home, name);
    const entry = entryAt(path);
    if (name.startsWith('.') || name === 'Library') continue;
    if (entry?.isSymbolicLink()) mounts.set(path, 'link');
    else if (entry?.isDirectory()) mounts.set(path, 'write');
    else if (entry?.isFile()) mounts.set(path, 'read');
  }
}

/** Belfry's own code, its plugins and the programs on PATH run outside, so they stay read-only within a writable folder. */
function guardPrograms(config: Config, mounts: Mounts, toolchains: string[]): string[] {
  const isWritable = (path: string): boolean => mounts.accessTo(trace(path).real) === 'write';
  const onPath = searchPath(config).filter((folder) => isAbsolute(folder) && toolchains.includes(folder));
  // One that is missing could otherwise be made, and filled.
  for (const folder of onPath.filter(isWritable)) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch {
      // Then the folder around it turns read-only.
    }
  }
  const code = /^.*?\/node_modules(?=\/)/.exec(PACKAGE_ROOT)?.[0] ?? PACKAGE_ROOT;
  const temporal = config.variables.BELFRY_TEMPORAL_BIN;
  const programs = [...toolchains, code, ...pluginPaths(config), ...(temporal ? [resolve(temporal)] : [])].filter(
    (path) => entryAt(trace(path).real),
  );
  for (const path of programs.filter(isWritable)) mounts.show(path, 'read');
  return [...onPath, ...programs];
}
