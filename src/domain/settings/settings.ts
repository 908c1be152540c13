import { z } from 'zod';
import { CHANNEL_SETTINGS } from '../../channels/registry';
import { A2aSettings } from '../a2a/settings';
import { ALLOW_RULE_FORMS, isAllowRule } from '../agent/allow-rules';
import { Chat, MAIN_CHAT } from '../chats/chat-address';
import { BudgetSettings } from '../costs/budget';
import { Duration, Language, Slug, section, Zone } from '../fields';
import { HookSettings } from '../follow-ups/hook';
import { FOREVER } from '../jobs/retention';
import { DEFAULT_CONTEXT_TOKENS, Headers, HttpUrl, ModelSettings } from '../models/model';
import { EffortInput } from '../models/reasoning';
import { PeopleSettings, Reach } from '../people/people';
import { PluginsSettings } from '../plugins/plugin';
import { DURATION_FORMS, durationMs, HOUR, isDuration, shortDuration } from '../time/duration';
import { timeLanguage, VOCABULARIES } from '../time/languages';
import { isDailyWindow } from '../time/window';
import { VoiceSettings } from '../voice/voice';
import { McpServerSettings, PastedMcpServer } from './mcp';
import { SearchSettings } from './search';

const Count = z.int().min(0);
const Positive = z.int().min(1);
const AllowRule = z.string().refine(isAllowRule, `expected ${ALLOW_RULE_FORMS}`);
const KEEP_FORMS = `expected ${DURATION_FORMS}, or ${FOREVER}`;
const Keep = z
  .string({ error: KEEP_FORMS })
  .overwrite(shortDuration)
  .refine((text) => text === FOREVER || isDuration(text), KEEP_FORMS);
const Retention = Duration.refine(
  (keep) => !isDuration(keep) || durationMs(keep) >= HOUR,
  'expected 1h or more, which is the least that Temporal allows',
);
const Host = z
  .string()
  .regex(/^(?:[\p{L}\d.-]+|\[[\da-f:]+\])(?::\d+)?$/iu, 'expected a host or host:port, such as api.example.org');
const Port = z.int().min(1).max(65535);

export const SettingsFile = z.strictObject({
  timezone: Zone.optional().describe("Your IANA zone. Default: the host's"),
  language: Language.refine(
    (written) => timeLanguage(written) || /^en(?:glish|[-_].*)?$/i.test(written),
    `expected one of en, ${Object.keys(VOCABULARIES).join(', ')}`,
  )
    .optional()
    .describe('Times are read in it too, such as de. English always works'),
  default_chat: Chat.default(MAIN_CHAT).describe('Gets whatever names no chat'),
  model: ModelSettings.optional().describe('The model to use. Without one, reminders and script jobs still work'),
  fallback_models: z.array(ModelSettings).max(10).default([]).describe('Tried in order when the model fails'),
  vision_model: ModelSettings.optional().describe('Describes pictures for a model that cannot see them'),
  agent: section({
    reasoning_effort: EffortInput.optional().describe('How hard models think. Default: nothing is sent'),
    reasoning_overrides: z.record(z.string(), EffortInput).default({}).describe('A level for each model name'),
    max_steps: Positive.max(200).default(25).describe('Model calls in one turn'),
    turn_timeout: Duration.default('30m').describe('Working time of one turn in a chat'),
    request_timeout: Duration.default('5m').describe('One request to a model'),
    request_attempts: Positive.max(10).default(4).describe('Tries on one model before the next one takes over'),
    context_tokens: Positive.min(1000)
      .default(DEFAULT_CONTEXT_TOKENS)
      .describe(
        'A chat is compacted before it reaches this size. While it is left alone, a local server says how large',
      ),
  }),
  ...CHANNEL_SETTINGS,
  people: PeopleSettings.default({}).describe('Who may use Belfry, by name'),
  reach: Reach.prefault({}).describe('Where your messages go when they do not arrive'),
  follow_ups: section({
    min_delay: Duration.default('1m').describe("How soon the agent's tasks may be due"),
    max_delay: Duration.default('7d').describe("How far ahead the agent's tasks may be due"),
    max_waiting: Count.default(10).describe("The agent's waiting tasks"),
    max_reminders: Count.default(200).describe("The agent's waiting reminders"),
    max_length: Positive.default(2000).describe("Characters in one of the agent's tasks"),
    timeout: Duration.default('10m').describe("A task's working time"),
    snooze: Duration.default('10m').describe('How long Snooze puts a reminder off'),
  }),
  hooks: z.record(Slug, HookSettings).default({}).describe('What POST /hooks/:name accepts, by name'),
  cron: section({
    notify_session: z.unknown().default('auto').describe("Tell a chat's agent of deliveries: auto, button or off"),
    min_interval: Duration.default('1m').describe('The shortest gap between the slots of a job'),
    max_agent_jobs: Count.default(20).describe('Jobs that the agent may own, and recurring reminders of each member'),
    max_concurrent_runs: Positive.default(4).describe('Runs at work at one time'),
    timeout: Duration.default('10m').describe("A run's working time, unless its job sets one"),
    keep_runs: Keep.default('90d').describe('How long finished runs are kept, or forever'),
  }),
  history: section({
    keep: Retention.default('30d').describe('How long the embedded Temporal server keeps a finished workflow'),
    keep_quiet: Keep.default('1d').describe(
      'The same for runs and beats that said nothing; forever leaves them to `keep`',
    ),
  }),
  heartbeat: section({
    min_interval: Duration.default('1m').describe('The shortest interval of a heartbeat'),
  }),
  goals: section({
    max_turns: Positive.default(20).describe('A goal pauses after this many turns'),
    gate_timeout: Duration.default('5m').describe('A gate that takes longer has failed'),
    judge_model: ModelSettings.optional().describe("The judge's model. Default: the chat's"),
  }),
  sub_agents: section({
    max_at_once: Count.max(20).default(5).describe('Sub-agents that one turn has at work; 0 takes `delegate` away'),
    max_depth: Positive.max(5).default(2).describe('Levels of sub-agents; with 1, they cannot delegate'),
    max_in_all: Positive.default(30).describe('Tasks given to sub-agents in one turn, on all levels together'),
  }),
  memory: section({
    review_every: Count.default(10).describe('User turns between reviews; 0 turns the automatic review off'),
    max_characters: Positive.default(2400).describe('The size of all facts together'),
  }),
  tools: section({
    folders: z.array(z.string().min(1)).default([]).describe('Folders, beside the workspace, that file tools may use'),
    allowed_hosts: z.array(z.string().min(1)).default([]).describe('Private hosts that may be fetched'),
    headers: z
      .record(Host, Headers)
      .default({})
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it describes that syntax
      .describe('By host: headers that are sent whenever it is fetched. In a value, ${NAME} stands for a variable'),
    trust_proxy: z
      .boolean()
      .default(false)
      .describe('Leave it to the proxy to look up fetched names, and to refuse those of private addresses'),
    timeout: Duration.default('2m').describe('One tool call'),
    background_timeout: Duration.default('12h').describe('A command in the background is killed after this'),
    max_background: Count.max(100).default(10).describe('Commands in the background at one time'),
    transcription_model: z
      .string()
      .min(1)
      .optional()
      .describe(
        "Without voice.listen, transcribes at the model's endpoint. Default: gpt-transcribe at OpenAI, openai/whisper-1 at OpenRouter, else whisper-1",
      ),
  }),
  voice: VoiceSettings,
  search: SearchSettings.optional().describe('Gives the agent web_search'),
  mcp_servers: z.record(Slug, McpServerSettings).default({}).describe('MCP servers, by name'),
  mcpServers: z.record(Slug, PastedMcpServer).default({}).describe('More of them, in the form that their READMEs show'),
  a2a: A2aSettings,
  plugins: PluginsSettings.default([]).describe('Files or npm packages that extend Belfry. They run with your rights'),
  approvals: section({
    allow: z.array(AllowRule).default([]).describe('Rules for gated calls that need no approval'),
    timeout: Duration.default('1h').describe('No answer in a chat within this time is a denial'),
    unattended_timeout: Duration.default('7d').describe('How long work with `approvals: ask` waits for an answer'),
  }),
  sandbox: section({
    enabled: z.boolean().default(false).describe('Run commands in a sandbox, where they need no approval'),
    outside: z.array(AllowRule).default([]).describe('Rules for commands that run outside it whatever the agent wrote'),
  }),
  quiet_hours: z
    .string()
    .refine(isDailyWindow, 'expected two times of day, such as "22:00-07:00"')
    .optional()
    .describe('Job deliveries wait and heartbeats rest. Default: none'),
  budget: BudgetSettings.prefault({}),
  watchdog: section({
    ping_url: HttpUrl.optional().describe('Called while Belfry is healthy, so that a service can say when it is not'),
    every: Duration.default('5m').describe('The time between pings'),
  }),
  http: section({
    host: z.string().min(1).default('127.0.0.1').describe('Where the API listens'),
    port: Port.default(8722).describe("The API's port"),
    public_url: HttpUrl.optional().describe('Where your phone reaches Belfry, for the links in e-mail and ntfy'),
  }),
  temporal: section({
    port: Port.default(7233).describe("The embedded server's port"),
    ui_port: Port.default(8233).describe("The port of the embedded server's Web UI"),
    ui_url: HttpUrl.optional().describe("An external cluster's Web UI, for links"),
  }),
});

export type Settings = z.infer<typeof SettingsFile> & { timezone: string };
