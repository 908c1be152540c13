export interface Spread {
  median: number;
  min: number;
  max: number;
  samples: number;
}

export const rounded = (value: number): number => Math.round(value * 10) / 10;

export function spreadOf(values: number[]): Spread {
  if (values.length === 0) throw new Error('Nothing was measured.');
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return {
    median: rounded((sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2),
    min: rounded(sorted[0]),
    max: rounded(sorted[sorted.length - 1]),
    samples: sorted.length,
  };
}

/** One after the other. */
export async function repeat<T>(times: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < times; index++) results.push(await work(index));
  return results;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The values that have come by the time that all have, or that none has for `quietMs`. */
export function untilQuiet<T>(pending: Promise<T>[], quietMs: number): Promise<T[]> {
  return new Promise((resolve, reject) => {
    const values: T[] = [];
    const quiet = setTimeout(() => resolve([...values]), quietMs);
    const take = (value: T): void => {
      if (values.push(value) < pending.length) return void quiet.refresh();
      clearTimeout(quiet);
      resolve(values);
    };
    for (const each of pending) each.then(take, reject);
  });
}
