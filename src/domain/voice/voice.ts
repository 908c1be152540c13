import { z } from 'zod';
import { section, text } from '../fields';
import { ModelSettings, Provider } from '../models/model';

/** Two minutes of the app's 16 kHz WAV, and its lead-in. */
export const MAX_RECORDING_BYTES = 4_000_000;
/** OpenAI takes 4,096 characters. */
export const MAX_SPOKEN_LENGTH = 4000;

const { base_url, api_key_env, headers } = ModelSettings.shape;

const ENDPOINT = {
  provider: Provider.optional().describe('Default: custom'),
  name: z.string().min(1).optional().describe('The speech model'),
  base_url,
  api_key_env,
  headers,
};

function checkEngine(
  engine: { command?: string; name?: string; provider?: string; base_url?: string },
  context: z.RefinementCtx,
): void {
  const { command, name, provider = 'custom', base_url } = engine;
  const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
  if (command && Object.keys(engine).length > 1)
    refuse('command', 'expected a command or a model, and not both: unset one');
  else if (!command && !name) refuse('name', "expected a speech model's name, or a command in its place");
  else if (!command && provider === 'custom' && !base_url)
    refuse('base_url', 'a custom provider needs its address, such as http://127.0.0.1:8000/v1');
}

export const Listener = z
  .strictObject({
    ...ENDPOINT,
    language: z
      .string()
      .regex(/^[a-z]{2,3}$/, 'expected a code such as de')
      .optional()
      .describe('What is spoken. Default: the model finds out'),
    command: text(4000)
      .optional()
      .describe('In place of a model: prints the words in the recording, which is {input} or its stdin'),
  })
  .superRefine(checkEngine);
export type Listener = z.infer<typeof Listener>;

export const Synthesizer = z
  .strictObject({
    ...ENDPOINT,
    voice: z.string().min(1).optional().describe('Default: alloy'),
    command: text(4000)
      .optional()
      .describe('In place of a model: reads text on stdin, and writes sound to {output} or its stdout'),
  })
  .superRefine(checkEngine);
export type Synthesizer = z.infer<typeof Synthesizer>;

export const VoiceSettings = section({
  listen: Listener.optional().describe("Turns speech into text. Default: the chat model's endpoint"),
  speak: Synthesizer.optional().describe("Turns text into speech. Default: in the app, the browser's voices"),
  wake_phrase: text(80)
    .regex(/\p{L}/u, 'expected words, such as "hey belfry"')
    .optional()
    .describe('Starts a conversation in the app, once that is turned on there'),
  wake_listener: Listener.optional().describe('Listens for that phrase, on this machine. Default: voice.listen'),
});

/** Undefined for a command. */
export function modelOf(engine: Listener | Synthesizer | undefined): ModelSettings | undefined {
  if (!engine?.name) return undefined;
  const { provider = 'custom', name, base_url, api_key_env, headers } = engine;
  return { provider, name, base_url, api_key_env, headers };
}

export const VoiceInfo = z.object({
  speaks: z.boolean().describe('Whether `voice.speak` is set'),
  wake_phrase: z.string().nullable(),
  wake_problem: z.string().nullable().describe('Why Belfry cannot listen for the phrase'),
});
export type VoiceInfo = z.infer<typeof VoiceInfo>;

export const Heard = z.object({ text: z.string().describe('Empty if there were no words') });
export type Heard = z.infer<typeof Heard>;

export const Woken = z.object({ woke: z.boolean(), text: z.string().describe('What followed the phrase') });
export type Woken = z.infer<typeof Woken>;

export const Sentence = z.strictObject({ text: text(MAX_SPOKEN_LENGTH) });

/** One call for the app. What goes in and comes out is in the store, under `id`, and only until it is fetched. */
export interface SpeechOrder {
  id: string;
  chat: string;
  job: 'listen' | 'speak';
  /** Set for a command, which only one host has. */
  task_queue?: string;
  /** It was started ahead of its sentence, and ends with nothing done if none comes in this time. */
  waits_ms?: number;
}

export const resultKey = (id: string): string => `${id}/result`;
