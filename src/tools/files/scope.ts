import { resolve } from 'node:path';
import type { Config } from '../../config/config';
import { openedFolders } from '../../domain/agent/allow-rules';
import { BelfryError, forbidden } from '../../domain/errors';
import { expandTilde, isInside, realPath, workingFolder } from '../../lib/files/paths';
import { pluginPaths } from '../../lib/plugin-files';

type Access = 'read' | 'write';

const within = (folders: string[], path: string): boolean => folders.some((folder) => isInside(folder, path));

/** What the file tools may touch. Made anew for each call, since links can change. */
export class Scope {
  readonly workspace: string;
  private readonly start: string;
  private readonly folders: Record<Access, string[]>;
  private readonly root: string;
  private readonly openInHome: string[];
  private readonly hidden: string[];
  private readonly readOnly: string[];
  private readonly plugins: string[];

  constructor(config: Config, workdir: string | null, rules: readonly string[] = []) {
    const { home, settings, variables } = config;
    this.start = workingFolder(home, workdir);
    this.workspace = realPath(home.workspace);
    this.root = realPath(home.root);
    const open = (access: Access): string[] => [
      this.workspace,
      ...this.realFolders([...settings.tools.folders, ...openedFolders(rules, access)]),
    ];
    this.folders = { read: open('read'), write: open('write') };
    this.readOnly = this.realFolders([home.config, home.soul, home.scripts]);
    this.plugins = this.realFolders(pluginPaths(config));
    this.openInHome = [this.workspace, realPath(home.skills), ...this.readOnly].filter(
      (path) => !isInside(path, this.root),
    );
    // Named one by one as well, since any of them may be a link out of the home. /proc shows Belfry's environment.
    const databases = this.realFolders([home.store, home.temporalStore]);
    const tlsKey = variables.TEMPORAL_TLS_CLIENT_KEY_PATH;
    this.hidden = [
      ...this.realFolders([home.secrets, home.logs, home.run, '/proc', ...(tlsKey ? [resolve(tlsKey)] : [])]),
      ...databases.flatMap((path) => ['', '-wal', '-shm', '-journal'].map((suffix) => path + suffix)),
    ];
  }

  /** The real path of what the model named, if it may be touched. */
  locate(name: string, access: Access): string {
    const { path, isOpen } = this.find(name, access);
    if (isOpen) return path;
    const folders = this.folders[access].join(', ');
    throw new BelfryError(
      'forbidden',
      `${name} is outside the folders that file tools may use (${folders}). The owner can add one to tools.folders in config.yaml.`,
    );
  }

  /** The same, also where only an approval would open it. Throws if none could. */
  find(name: string, access: Access): { path: string; isOpen: boolean } {
    const path = realPath(resolve(this.start, expandTilde(name)));
    const refusal = this.refusal(path, access);
    if (refusal) throw forbidden(`${name} ${refusal}`);
    return { path, isOpen: within(this.folders[access], path) };
  }

  mayRead(path: string): boolean {
    return within(this.folders.read, path) && this.refusal(path, 'read') === undefined;
  }

  /** Folders as the owner writes them. One that cannot be reached holds nothing, and spoils no other. */
  realFolders(folders: string[]): string[] {
    return folders.flatMap((folder) => {
      try {
        return [realPath(resolve(this.root, expandTilde(folder)))];
      } catch {
        return [];
      }
    });
  }

  private refusal(path: string, access: Access): string | undefined {
    if (within(this.hidden, path) || (isInside(this.root, path) && !within(this.openInHome, path))) {
      return "is one of Belfry's own files, which tools never touch.";
    }
    if (access === 'write' && within(this.readOnly, path))
      return "is among Belfry's settings and scripts, which only the owner changes.";
    if (access === 'write' && within(this.plugins, path))
      return "is among a plugin's code, which only the owner changes.";
    return undefined;
  }
}
