import { z } from 'zod';
import { Instant, text, Zone } from '../fields';
import { describeSchedule, readSchedule } from './schedule';
import { nextSlots } from './slots';

export const WhenQuestion = z.strictObject({
  text: text(200).describe('A time phrase or any schedule'),
  now: z.iso.datetime({ offset: true }).optional().describe('The instant to read it at. Default: now'),
  timezone: Zone.optional().describe('Default: the `timezone` setting'),
  count: z.int().min(1).max(500).optional().describe('How many times to give. Default: 5'),
});
export type WhenQuestion = z.infer<typeof WhenQuestion>;

export const WhenReading = z.object({
  kind: z.enum(['once', 'recurring']),
  times: z.array(Instant),
  description: z.string(),
  timezone: z.string(),
});
export type WhenReading = z.infer<typeof WhenReading>;

export function readWhen(question: WhenQuestion, defaults: { now: number; zone: string }): WhenReading {
  const now = question.now ? Date.parse(question.now) : defaults.now;
  const timezone = question.timezone ?? defaults.zone;
  const schedule = readSchedule(question.text, { now, zone: timezone });
  const slots = schedule.kind === 'once' ? [schedule.at_ms] : nextSlots(schedule, now, question.count ?? 5);
  return {
    kind: schedule.kind === 'once' ? 'once' : 'recurring',
    times: slots.map((ms) => new Date(ms).toISOString()),
    description: describeSchedule(schedule),
    timezone,
  };
}
