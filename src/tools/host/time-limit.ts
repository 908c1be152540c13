import { durationMs } from '../../domain/time/duration';
import { abortAfter } from '../../home/abort-after';
import type { Config } from '../../home/config';
import { LONGEST_TIMER_MS } from './run-process';

export const toolTimeoutMs = ({ settings }: Config): number =>
  Math.min(durationMs(settings.tools.timeout), LONGEST_TIMER_MS);

/** Also aborts after `tools.timeout`. */
export const timeLimited = (config: Config, signal: AbortSignal): AbortSignal =>
  abortAfter(signal, toolTimeoutMs(config), new Error(`Timed out after ${config.settings.tools.timeout}.`));
