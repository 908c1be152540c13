import nodeModule from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Home } from '../../home/home';

/** Sets V8 up for a process that runs for months. */
export function tuneEngine(home: Home): void {
  // On a machine with memory to spare, V8 would let garbage grow to three times the live heap.
  setFlagsFromString('--heap-growing-percent=20');
  // The C library keeps, for each of the optimizer's threads, as much memory as its largest job needed.
  setFlagsFromString('--no-turbo-inlining');
  // Node 22 and later can keep compiled code for the next start.
  (nodeModule as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(join(home.run, 'compiled'));
}
