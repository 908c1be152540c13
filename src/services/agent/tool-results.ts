import { resultsIn, type ToolResult } from '../../domain/agent/tool-results';
import type { Core } from '../core';

/** `source` is a message that was answered, a follow-up or a run. Its sub-agents' calls are left out. */
export async function listToolResults({ store }: Core, source: string, tools: string[]): Promise<ToolResult[]> {
  const turns = await store.turns.causedBy(source);
  const entries = await Promise.all(turns.map(({ id }) => store.transcripts.entriesOfTurn(id)));
  return resultsIn(entries.flat(), tools);
}
