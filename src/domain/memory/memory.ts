import { z } from 'zod';
import { conflict, invalid, notFound } from '../errors';
import { Instant, text } from '../fields';
import { excerpt } from '../text';

const MAX_FACT_LENGTH = 500;

export const NewFact = z.strictObject({ text: text(MAX_FACT_LENGTH) });

export const Fact = z.object({ id: z.string(), text: z.string(), updated_at: Instant });
export type Fact = z.infer<typeof Fact>;

export const Memory = z.object({
  items: z.array(Fact).describe('Every fact, oldest first'),
  next_cursor: z.null(),
  characters: z.int().describe('The size of all facts together'),
  max_characters: z.int(),
});
export type Memory = z.infer<typeof Memory>;

export const EraseQuery = z.object({
  forever: z.stringbool().optional().describe('Also drop the log of changes to facts, so that nothing can be undone'),
});

export const Erased = z.object({ erased: z.int() });
export type Erased = z.infer<typeof Erased>;

type Texts = readonly Pick<Fact, 'text'>[];

/** A fact is one line, so it cannot pass for another part of the prompt. */
export const asFact = (written: string): string => written.replace(/\s+/g, ' ').trim();

export const sizeOf = (facts: Texts): number => facts.reduce((sum, fact) => sum + [...fact.text].length, 0);

export const listFacts = (facts: Texts): string => facts.map((fact) => `- ${fact.text}`).join('\n');

/** A memory that is over its budget, because the setting was lowered, may still shrink. */
export function checkRoom(before: Texts, after: Texts, maxCharacters: number): void {
  const size = sizeOf(after);
  if (size <= maxCharacters || size <= sizeOf(before)) return;
  throw conflict(
    `Memory is full: this would take ${size} of ${maxCharacters} characters. Shorten or forget a fact first, or raise memory.max_characters.`,
  );
}

/** Models name a fact by quoting it, which keeps ids out of every prompt. */
export function findQuoted(facts: readonly Fact[], quote: string): Fact {
  const wanted = asFact(quote).replace(/^- /, '').toLowerCase();
  const whole = facts.find((fact) => fact.text.toLowerCase() === wanted);
  const [found, ...others] = whole ? [whole] : facts.filter((fact) => fact.text.toLowerCase().includes(wanted));
  if (!found) throw notFound(`No fact holds "${excerpt(quote)}".`);
  if (others.length > 0) throw invalid(`Several facts hold "${excerpt(quote)}". Quote more of the one that you mean.`);
  return found;
}

export function factsSection(facts: Texts): string | undefined {
  return facts.length > 0 ? `What you remember:\n${listFacts(facts)}` : undefined;
}
