// Speech for the app.

import type { Config } from '../../config/config';
import { redactor } from '../../config/redact';
import type { Chat } from '../../domain/chats/chat-address';
import { BelfryError, invalid } from '../../domain/errors';
import { afterPhrase } from '../../domain/voice/heard';
import { type Heard, modelOf, type VoiceInfo, type Woken } from '../../domain/voice/voice';
import { type Sound, soundOf } from '../../lib/files/sound';
import { isLoopback } from '../../lib/proxy';
import { PROVIDER_DEFAULTS } from '../../models/endpoint';
import { ModelError } from '../../models/model-error';
import { listen } from '../../models/speech';
import type { Core } from '../core';
import { convert, standBy } from './speech-calls';

export const NO_SYNTHESIZER = 'Belfry has no voice yet. Run: belfry init voice';

/** Everything that is said in the room passes the listener, so it must not be a remote one. */
export function whyNoWaking({ settings: { voice } }: Config): string | undefined {
  if (!voice.wake_phrase) return 'There is no wake phrase. Set voice.wake_phrase.';
  const engine = voice.wake_listener ?? voice.listen;
  const model = modelOf(engine);
  const address = model && (model.base_url ?? PROVIDER_DEFAULTS[model.provider].base_url);
  if (engine?.command || (address && isLoopback(new URL(address)))) return undefined;
  return 'The wake phrase needs a listener on this machine, so that nothing said before it goes elsewhere. Set voice.wake_listener to a command, or to a server at 127.0.0.1.';
}

export function voiceInfo({ config }: Core): VoiceInfo {
  const { speak, wake_phrase = null } = config.settings.voice;
  return { speaks: Boolean(speak), wake_phrase, wake_problem: whyNoWaking(config) ?? null };
}

function asSound(bytes: Buffer): Sound {
  const sound = soundOf(bytes);
  if (sound) return sound;
  throw invalid('That is no recording. Send WAV, Ogg, WebM, MP3, M4A or FLAC.');
}

export async function listenTo(core: Core, chat: Chat, recording: Buffer): Promise<Heard> {
  const text = (await convert(core, chat, 'listen', asSound(recording).bytes)).toString();
  if (text && core.config.settings.voice.speak) standBy(core, chat);
  return { text };
}

export async function speakIn(core: Core, chat: Chat, text: string): Promise<Sound> {
  if (!core.config.settings.voice.speak) throw invalid(NO_SYNTHESIZER);
  return asSound(await convert(core, chat, 'speak', Buffer.from(text)));
}

/** No workflow, store, log or usage sees this sound, and only the words after the phrase come back. */
export async function wake({ config }: Core, recording: Buffer, signal: AbortSignal): Promise<Woken> {
  const problem = whyNoWaking(config);
  if (problem) throw invalid(problem);
  const { wake_listener, wake_phrase = '' } = config.settings.voice;
  const request = { audio: recording, filename: `speech.${asSound(recording).format}`, signal };
  const words = await listen(config, wake_listener ? 'wake_listener' : 'listen', request).catch((error: unknown) => {
    if (signal.aborted) return '';
    throw error instanceof ModelError ? new BelfryError('unavailable', redactor(config)(error.message)) : error;
  });
  const text = afterPhrase(words, wake_phrase);
  return { woke: text !== undefined, text: text ?? '' };
}
