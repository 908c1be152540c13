import { excerpt } from '../text';
import type { NewUntil } from './until';

/** Fits after "until" or "when". */
export function describeUntil({ command, url = '', pattern, hook }: NewUntil): string {
  if (command) return `\`${excerpt(command)}\` succeeds`;
  if (hook) return `the hook ${hook} is called`;
  return `${excerpt(url, 200)} ${pattern ? `matches /${excerpt(pattern)}/` : 'changes'}`;
}
