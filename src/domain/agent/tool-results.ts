// What tools gave, for the views that plugins have for them.
import { z } from 'zod';
import { text } from '../fields';
import { fieldsOf, parseJson } from '../json';
import type { Entry, ToolEntry } from './entry';
import type { ToolCall } from './transcript';

export const ToolResultQuery = z.object({
  of: text(200).describe('The id of a message that was answered, of a follow-up or of a run'),
  tools: text(5000).describe('Their names, between commas'),
});

export const ToolResult = z.object({
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  result: z.unknown().describe('An object or a list if it gave one as JSON, and otherwise its text'),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** Only its words tell that a call failed, ran out of time, was cut off by a crash or was denied. */
const NO_RESULT =
  /^(Error: |The call timed out\.|Belfry was interrupted during this call|Denied\b.* The call was not made\.)/;

const hasResult = ({ refusal, barred, content }: ToolEntry): boolean => !refusal && !barred && !NO_RESULT.test(content);

/** Undoes `asData`, whose fence is for the model. */
function valueIn(content: string): unknown {
  const fenced = /^<data from=[^\n]*>\n(.*)\n<\/data>$/s.exec(content)?.[1];
  const given = fenced?.replace(/&lt;(?=\s*(?:\/\s*)?data\b)/gi, '<') ?? content;
  return (/^[[{]/.test(given) && parseJson(given)) || given;
}

/** Of the named tools, in order, without the calls that came to nothing. */
export function resultsIn(entries: Entry[], tools: string[]): ToolResult[] {
  let asked: ToolCall[] = [];
  return entries.flatMap((entry) => {
    if (entry.role === 'assistant') asked = entry.tool_calls;
    if (entry.role !== 'tool' || !tools.includes(entry.name) || !hasResult(entry)) return [];
    const written = asked.find(({ id }) => id === entry.call_id)?.arguments ?? '';
    return { tool: entry.name, args: fieldsOf(parseJson(written)), result: valueIn(entry.content) };
  });
}
