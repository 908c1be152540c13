import nodeModule from 'node:module';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Home } from '../../home/home';

/** Sets V8 and Temporal's native core up for a process that runs for months. */
export function tuneEngine(home: Home): void {
  // On a machine with memory to spare, V8 would let garbage grow to three times the live heap.
  setFlagsFromString('--heap-growing-percent=20');
  // The C library keeps, for each thread, as much memory as it ever needed. So the optimizer's threads get small
  // jobs, and the core, which only passes messages on, gets one thread instead of one for each processor.
  setFlagsFromString('--no-turbo-inlining');
  process.env.TOKIO_WORKER_THREADS ??= '1';
  // Node 22 and later can keep compiled code for the next start.
  (nodeModule as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(join(home.run, 'compiled'));
}
