import { z } from 'zod';
import { Duration, Slug, section, text } from '../fields';
import { HttpUrl, VariableName } from '../models/model';

const Positive = z.int().min(1);

const AgentSettings = z.strictObject({
  url: HttpUrl.describe('Its address, or that of its agent card'),
  token_env: VariableName.optional().describe('The variable that holds its bearer token'),
  description: text(300).optional().describe('Tells the model what it is good for'),
});

export const A2aSettings = section({
  enabled: z.boolean().default(false).describe('Take tasks from other agents, at POST /a2a'),
  requests_per_minute: Positive.default(120).describe("Each caller's requests"),
  max_open_tasks: Positive.default(20).describe("Each caller's unfinished tasks"),
  daily_tokens: Positive.optional().describe("Each caller's day. Default: budget.member_daily_tokens"),
  timeout: Duration.default('30d').describe('How long a task may last, here or at another agent'),
  push_hosts: z.array(z.string().min(1)).default([]).describe('Private hosts that callers may be notified at'),
  agents: z.record(Slug, AgentSettings).default({}).describe('The agents that ask_agent reaches, by name'),
});
