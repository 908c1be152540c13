// Loads no schema and no date library, for the command line's sake.
import { excerpt, plural } from '../text';
import { formatInstant } from '../time/format';
import type { Agenda, AgendaItem } from './agenda';

/** A job with more slots in a day gets one line. */
const SLOTS_SPELLED_OUT = 4;

/** Day by day. `here` is the chat that reads it, which is not named. */
export function describeAgenda({ items, timezone, members, cut, later }: Agenda, here?: string): string {
  const days = new Map<string, (AgendaItem & { time: string })[]>();
  for (const item of items) {
    const [day = '', time = ''] = formatInstant(Date.parse(item.at), timezone).split(', ');
    days
      .set(day, days.get(day) ?? [])
      .get(day)
      ?.push({ ...item, time: time.slice(0, 5) });
  }
  const blocks = [...days].map(([day, all]) => {
    const lines = all.flatMap((item) => {
      const { id, time, kind, text, to, recurs, note } = item;
      const slots = all.filter((other) => other.id === id);
      const isFrequent = slots.length > SLOTS_SPELLED_OUT;
      if (isFrequent && slots[0] !== item) return [];
      const more = isFrequent && `${slots.length - 1}${cut.includes(id) ? ' or so' : ''} more that day`;
      const elsewhere =
        to.some((target) => target !== here) && `to ${to.map((target) => members[target] ?? target).join(', ')}`;
      const facts = [recurs && kind === 'reminder' ? 'recurring reminder' : kind, note, more, elsewhere, id];
      return `${time} ${excerpt(text, 100)} (${facts.filter(Boolean).join(', ')})`;
    });
    return [day, ...lines].join('\n');
  });
  const rest = later > 0 ? [`${plural(later, 'other promise')} ${later === 1 ? 'comes' : 'come'} later.`] : [];
  return [...(blocks.length > 0 ? blocks : ['Nothing is due.']), ...rest].join('\n\n');
}
