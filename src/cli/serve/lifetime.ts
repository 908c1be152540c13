import { tuneEngine } from './engine';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const STOP_DEADLINE_MS = 20_000;

type Stop = () => unknown;

/** The parts of a long-running process: stopped in reverse order, on a signal or on a failure. */
export class Lifetime {
  private readonly stops: Stop[] = [];
  /** Resolves on Ctrl-C. A second one changes nothing, since npm passes on the one that the terminal has already sent. */
  private readonly signalled = new Promise<void>((resolve) => {
    for (const signal of SIGNALS) process.on(signal, () => resolve());
  });

  onStop(stop: Stop): void {
    this.stops.push(stop);
  }

  /** For when all parts have started. Ends on a signal, or with the worker. */
  async serve(workerDone?: Promise<unknown>): Promise<void> {
    tuneEngine();
    await Promise.race([this.signalled, workerDone ?? this.signalled]);
  }

  /** Runs `work`, and then every stop. */
  async around(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } finally {
      setTimeout(() => process.exit(process.exitCode ?? 1), STOP_DEADLINE_MS).unref();
      for (const stop of this.stops.reverse())
        await Promise.resolve()
          .then(stop)
          .catch(() => {});
    }
  }
}
