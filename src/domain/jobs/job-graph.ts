// Jobs name one another in `after` and `context_from`.
import type { JobDefinition } from './job';

export const SELF = 'self';

/** Names are unique, and found, whatever their case. */
export const nameKey = (name: string): string => name.normalize().toLowerCase();

export type Links = Partial<Pick<JobDefinition, 'after' | 'context_from'>>;

export const linksOf = ({ after, context_from = [] }: Links): string[] =>
  [after ?? [], context_from].flat().filter((link) => link !== SELF);

/** Each item after those that it needs. `onCycle` hears of every link that had to be ignored for that. */
export function inOrderOfNeed<Item>(
  items: Item[],
  needs: (item: Item) => Item[],
  onCycle: (item: Item, needed: Item) => void = () => {},
): Item[] {
  const ordered = new Set<Item>();
  const open = new Set<Item>();
  function visit(item: Item): void {
    if (ordered.has(item)) return;
    open.add(item);
    for (const needed of needs(item)) {
      if (open.has(needed)) onCycle(item, needed);
      else visit(needed);
    }
    open.delete(item);
    ordered.add(item);
  }
  for (const item of items) visit(item);
  return [...ordered];
}
