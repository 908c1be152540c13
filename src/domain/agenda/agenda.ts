import { z } from 'zod';
import { Instant, text } from '../fields';

export const AgendaQuery = z.object({
  from: text(200).optional().describe('An ISO instant, a date or a time in words. Default: now, with what is overdue'),
  to: text(200).optional().describe('Likewise; a day counts in full. Default: a week after `from`'),
});
export type AgendaQuery = z.infer<typeof AgendaQuery>;

export const AgendaItem = z.object({
  at: Instant,
  kind: z.enum(['reminder', 'task', 'job', 'heartbeat', 'goal']),
  id: z.string().describe("A recurring reminder has its job's"),
  text: z.string(),
  chat: z.string().describe('The first of `to`'),
  to: z.array(z.string()).describe('Where it goes'),
  person: z.string().nullable().describe('Whose it is, by their name in `people`'),
  recurs: z.string().nullable().describe('Its schedule in words'),
  note: z.string().nullable().describe('Such as what it waits for'),
});
export type AgendaItem = z.infer<typeof AgendaItem>;

export const Agenda = z.object({
  from: Instant,
  to: Instant,
  timezone: z.string(),
  items: z.array(AgendaItem).describe('Soonest first, with one for each slot of a job'),
  members: z.record(z.string(), z.string()).describe("The name for each address in `to` that is a member's own chat"),
  cut: z.array(z.string()).describe('The ids of the jobs that have more slots than are listed'),
  later: z.int().describe('How many other promises come only after `to`'),
});
export type Agenda = z.infer<typeof Agenda>;

export const CalendarFeed = z.object({ url: z.string().describe('Whoever has it can read the agenda') });
export type CalendarFeed = z.infer<typeof CalendarFeed>;
