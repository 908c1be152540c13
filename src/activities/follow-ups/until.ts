import { BelfryError, conflict } from '../../domain/errors';
import type { CheckResult } from '../../domain/follow-ups/until';
import { describeChanges, MAX_READING_LENGTH, withReading } from '../../domain/jobs/monitor';
import { head, joined, tail } from '../../domain/text';
import { runCommand } from '../../lib/process/command';
import { fetchPage, type Page } from '../../lib/web/fetch-page';
import { searchWithin } from '../../lib/web/pattern';
import { configFor } from '../../lib/web/private-address';
import type { StoredFollowUp } from '../../store/follow-ups/follow-ups';
import { storable } from '../../store/records';
import { timeLimited, toolTimeoutMs } from '../../tools/lib/limits';
import type { Deps } from '../deps';
import { attempt } from '../lib/attempt';

const MAX_OUTPUT = 8000;
const BEFORE_MATCH = 1000;

interface Look {
  holds: boolean;
  output: string;
}

/** One check. What no later check could get past, such as a private address, is thrown and ends the wait. */
export function checkUntil(deps: Deps, { id }: { id: string }): Promise<CheckResult> {
  return attempt(async ({ signal }) => {
    const followUp = await deps.store.followUps.get(id);
    if (followUp.finished_at) throw conflict(`Follow-up ${id} is over.`);
    const { command = '', url } = followUp.until ?? {};
    const { holds, output } = await (url
      ? lookAtPage(deps, followUp, url, signal)
      : lookAtCommand(deps, followUp, command, signal));
    signal.throwIfAborted();
    await deps.store.followUps.update(id, {
      checks: followUp.checks + 1,
      checked_at: new Date().toISOString(),
      check_output: storable(output),
    });
    return { kind: holds ? 'holds' : 'not-yet' };
  });
}

async function lookAtCommand(
  { config, redact }: Deps,
  { rights }: StoredFollowUp,
  command: string,
  signal: AbortSignal,
): Promise<Look> {
  const { exit_code, stdout, stderr } = await runCommand(config, {
    command,
    workdir: rights.workdir,
    rules: rights.allow,
    offline: rights.switches.internet === 'off',
    timeoutMs: toolTimeoutMs(config),
    signal,
  });
  const ending = exit_code === null ? `[timed out after ${config.settings.tools.timeout}]` : `[exit ${exit_code}]`;
  return {
    holds: exit_code === 0,
    output: tail(redact(joined(stdout.trimEnd(), stderr.trimEnd(), ending)), MAX_OUTPUT),
  };
}

/** Whoever waits for a page. */
interface Watcher {
  id: string;
  until: { pattern?: string } | null;
  rights: { member?: string };
}

export async function lookAtPage(
  deps: Deps,
  { id, until, rights }: Watcher,
  url: string,
  signal: AbortSignal,
): Promise<Look> {
  const config = configFor(deps.config, rights);
  const page = await fetchPage(config, url, timeLimited(config, signal)).catch((error: unknown) => {
    if (error instanceof BelfryError && error.code === 'unavailable') return deps.redact(error.message);
    throw error;
  });
  // A site that is down has neither changed nor matched.
  if (typeof page === 'string') return { holds: false, output: page };
  const isMissing = page.status === 404 || page.status === 410;
  if (page.status >= 300 && (!isMissing || until?.pattern)) return { holds: false, output: `HTTP ${page.status}` };
  const text = deps.redact(isMissing ? `HTTP ${page.status}` : page.text);
  return until?.pattern ? lookForMatch(text, until.pattern) : lookForChange(deps, id, { url, text });
}

async function lookForMatch(text: string, pattern: string): Promise<Look> {
  const index = await searchWithin(text, pattern);
  const fromMatch = tail(text, text.length - Math.max(0, index - BEFORE_MATCH));
  return { holds: index >= 0, output: head(fromMatch, MAX_OUTPUT) };
}

/** The first reading is the one that all later ones are compared with. */
async function lookForChange({ store }: Deps, id: string, { url, text }: Omit<Page, 'status'>): Promise<Look> {
  if (text.length > MAX_READING_LENGTH)
    throw new BelfryError('too_large', `${url} has over ${MAX_READING_LENGTH} characters. Wait for a pattern instead.`);
  const first = await store.monitors.readings(id, url);
  const readings = withReading(first, storable(text));
  if (first.told === null) await store.monitors.save(id, url, { told: readings.untold[0] ?? '', untold: [] });
  const changes = first.told === null ? undefined : describeChanges(url, readings);
  return { holds: changes !== undefined, output: changes ?? head(text, MAX_OUTPUT) };
}
