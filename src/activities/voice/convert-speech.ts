import { resultKey, type SpeechOrder } from '../../domain/voice/voice';
import { soundOf } from '../../lib/files/sound';
import { readUpload } from '../../services/chats/files';
import { whenStored } from '../../services/when-stored';
import type { Deps } from '../deps';
import { attempt, untilStored } from '../lib/attempt';
import { payerIn, soundOfText, wordsIn } from './calls';

/** Stores the words of a recording, or the sound of a sentence, for the request that waits for it. */
export function convertSpeech(deps: Deps, { id, chat, job, waits_ms }: SpeechOrder): Promise<void> {
  return attempt(async ({ signal }) => {
    const { uploads } = deps.store;
    if (await uploads.nameOf(resultKey(id))) return;
    const isGiven = (): Promise<string | undefined> => {
      signal.throwIfAborted();
      return uploads.nameOf(id);
    };
    if (waits_ms && !(await whenStored(deps, { what: 'speech', id }, waits_ms, isGiven))) return;
    const [given, turn] = await Promise.all([readUpload(deps, id), payerIn(deps, id, chat)]);
    const result =
      job === 'listen'
        ? Buffer.from(await wordsIn(deps, turn, { audio: given, filename: `speech.${soundOf(given)?.format}` }, signal))
        : (await soundOfText(deps, turn, given.toString(), 'mp3', signal)).bytes;
    await untilStored(signal, () => uploads.add(resultKey(id), job, result));
    deps.store.events.publish({ type: 'changed', what: 'speech', id: resultKey(id) });
  });
}
