import nodeModule from 'node:module';
import { join } from 'node:path';
import type { Home } from '../../home/home';

/** Node 22 and later can keep compiled code for the next start. */
export function keepCompiledCode(home: Home): void {
  (nodeModule as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(join(home.run, 'compiled'));
}
