// Where plugins' code is, and that the agent cannot have written it.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Config } from '../config/config';
import type { Home } from '../config/home';
import { writableFolders } from '../domain/agent/allow-rules';
import { forbidden, invalid, notFound } from '../domain/errors';
import { fieldsOf, isFields, parseJson, stringOf } from '../domain/json';
import { listedPlugins } from '../domain/plugins/plugin';
import { expandTilde, isInside } from './files/paths';
import { trace } from './sandbox/paths';
import { readOptionalFile } from './text-file';
import { PACKAGE_ROOT } from './version';

const PATH = /^(\.{1,2}|~)?\//;
const PACKAGE = /^(@[\w][\w.-]*\/)?\w[\w.-]*$/;

const foldersAround = (path: string): string[] =>
  path === dirname(path) ? [] : [dirname(path), ...foldersAround(dirname(path))];

/** A file, or a package's folder. It may not exist. A package is looked for in the home, and then beside Belfry. */
function placeOf(home: Home, source: string): string {
  if (PATH.test(source)) return resolve(home.root, expandTilde(source));
  const inHome = join(home.root, 'node_modules', source);
  const besideBelfry = foldersAround(PACKAGE_ROOT).filter((folder) => basename(folder) === 'node_modules');
  return [inHome, ...besideBelfry.map((folder) => join(folder, source))].find(existsSync) ?? inHome;
}

/** The file to load. */
export function entryOf(config: Config, source: string): string {
  const { home } = config;
  if (!PATH.test(source) && (!PACKAGE.test(source) || existsSync(join(home.root, source))))
    throw invalid(`"${source}" is no package's name. Start a path with ./, as in: ./plugins/weather.js`);
  const place = placeOf(home, source);
  if (!existsSync(place) && !PATH.test(source))
    throw notFound(`The package ${source} is not installed. Run: npm install --prefix ${home.root} ${source}`);
  const file = existsSync(place) && statSync(place).isDirectory() ? mainOf(place) : place;
  for (const path of [place, file]) assertOutOfReach(config, path);
  if (!existsSync(file)) throw notFound(`${file} does not exist. Correct plugins in config.yaml.`);
  return file;
}

/** Node resolves a package's `import` entry only from the file that asks, and this one is not in the home. */
function mainOf(folder: string): string {
  const { exports, main } = fieldsOf(parseJson(readOptionalFile(join(folder, 'package.json'))));
  const pick = (entry: unknown): unknown =>
    isFields(entry) ? pick(entry['.'] ?? entry.node ?? entry.import ?? entry.require ?? entry.default) : entry;
  const path = join(folder, stringOf(pick(exports)) || stringOf(main) || 'index.js');
  return [`${path}.js`, join(path, 'index.js')].find((each) => !/\.[cm]?js$/.test(path) && existsSync(each)) ?? path;
}

function agentsFolders({ home, settings }: Config): string[] {
  const opened = [...settings.tools.folders, ...writableFolders(settings.approvals.allow)];
  return [home.workspace, home.skills, ...opened].map((folder) => trace(resolve(home.root, expandTilde(folder))).real);
}

/** Throws if the agent may write the file, or a link on the way to it. */
export function assertOutOfReach(config: Config, path: string): void {
  const { real, links } = trace(path);
  const [root, workspace, skills] = [config.home.root, config.home.workspace, config.home.skills].map(
    (each) => trace(each).real,
  ) as [string, string, string];
  // The rest of the home is closed to the agent, even within a folder that is open.
  const opens = (folder: string, step: string): boolean =>
    isInside(folder, step) && ((folder !== root && [workspace, skills].includes(folder)) || !isInside(root, step));
  const ownLinks = trace(config.home.root).links;
  const steps = [real, ...links.filter((link) => !ownLinks.includes(link))];
  const folder = agentsFolders(config).find((each) => steps.some((step) => opens(each, step)));
  if (folder)
    throw forbidden(`${path} lies in ${folder}, where the agent can write. Move it to ${config.home.plugins}.`);
}

/** What no tool may write, even with an approval: each plugin's folder, and the packages that it can import. */
export function pluginPaths(config: Config): string[] {
  return listedPlugins(config.settings.plugins).flatMap(({ source }) => {
    const { real } = trace(placeOf(config.home, source));
    const folder = /\.[cm]?[jt]s$/.test(real) ? dirname(real) : real;
    // A folder that the agent works in must stay usable.
    const holdsWork = agentsFolders(config).some((each) => isInside(folder, each));
    const packages = foldersAround(real).map((each) => join(each, 'node_modules'));
    return [holdsWork ? real : folder, ...packages.filter(existsSync)];
  });
}
