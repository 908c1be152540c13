import { linkSync, openSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildForTests } from './build';

export default async function setup(): Promise<void> {
  const folder = await buildForTests();
  process.env.QUICK_LOAD_FILE = join(folder, 'compiled');
  if (process.platform === 'linux')
    process.env.BELFRY_TEMPORAL_BIN = withQuickChecksum(process.env.BELFRY_TEMPORAL_BIN!, folder);
}

/**
 * Two thirds of a server's start go into a checksum of its own file, which only labels its workers. This gives the
 * same program, held open, under a name that now belongs to an empty file.
 */
function withQuickChecksum(program: string, folder: string): string {
  const [name, empty] = [join(folder, 'temporal'), join(folder, 'empty')];
  try {
    linkSync(realpathSync(program), name);
  } catch {
    return program;
  }
  const held = openSync(name, 'r');
  writeFileSync(empty, '');
  renameSync(empty, name);
  return `/proc/${process.pid}/fd/${held}`;
}
