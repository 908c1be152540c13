import { join } from 'node:path';

/** Trades memory for processor time, which is what the suite waits for. The crash test and the benchmark run without. */
export function thriftyEnvironment(): Record<string, string> {
  const { QUICK_LOAD_FILE } = process.env;
  if (!QUICK_LOAD_FILE) return {};
  const NODE_OPTIONS = `--require ${JSON.stringify(join(__dirname, 'quick-load.js'))}`;
  return { QUICK_LOAD_FILE, NODE_OPTIONS, GOGC: '400' };
}
