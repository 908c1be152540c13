import type { VoiceInfo } from '@belfry/domain/voice/voice';
import { AudioLines, Ear, Mic, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import { api } from '../data/api';
import { showFailure, useData } from '../data/hooks';
import { useNames } from '../data/names';
import { useValue } from '../data/value';
import { t } from '../strings';
import { Button } from '../ui/buttons';
import { chatPath } from '../ui/paths';
import { openMicrophones, talk, voiceState } from './state';
import type { Talk } from './talk';

const words = t.voice;

const withTalk = (act: (loaded: Talk) => unknown): void => void talk().then(act).catch(showFailure);

const release = (): void => withTalk((loaded) => loaded.release());

/** A finger that slides off the button is still holding it. */
function hold(chat: string): void {
  withTalk((loaded) => loaded.press(chat));
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, release, { once: true });
}

const useVoiceInfo = (): VoiceInfo | undefined => useData(['voice'], ['settings'], () => api.app.voice()).data;

/** Beside the message box. */
export function VoiceButtons({ chat }: { chat: string }): ReactNode {
  const { activity, converses, wakes } = useValue(voiceState);
  const phrase = useVoiceInfo()?.wake_phrase;
  useEffect(() => {
    if (voiceState.get().activity) withTalk((loaded) => loaded.moveTo(chat));
  }, [chat]);
  return (
    <>
      {phrase && (
        <Button
          label={words.wakeOn(phrase)}
          icon={Ear}
          iconOnly
          look={wakes ? 'primary' : 'quiet'}
          aria-pressed={Boolean(wakes)}
          onPress={() => withTalk((loaded) => loaded.setWaking(chat, !wakes))}
        />
      )}
      <Button
        label={words.converse}
        icon={AudioLines}
        iconOnly
        look={converses ? 'primary' : 'quiet'}
        aria-pressed={Boolean(converses)}
        onPress={() => withTalk((loaded) => (converses ? loaded.hangUp(false) : loaded.converse(chat)))}
      />
      <Button
        label={words.hold}
        icon={Mic}
        iconOnly
        look={activity === 'recording' ? 'primary' : 'quiet'}
        isDisabled={converses}
        data-held
        onContextMenu={(event) => event.preventDefault()}
        onPressStart={() => hold(chat)}
        onPressEnd={({ pointerType }) => ['keyboard', 'virtual'].includes(pointerType) && release()}
      />
    </>
  );
}

/** On every page, since the microphone stays open from one to the next. */
export function VoiceBar(): ReactNode {
  const { chat, activity, notice } = useValue(voiceState);
  const isLive = useValue(openMicrophones) > 0;
  if (!activity && !notice && !isLive) return null;
  return (
    <section className="voice-bar" aria-label={words.title}>
      {isLive && <strong className="live nowrap">{words.live}</strong>}
      <span className="grow">
        {activity && <span>{words.activities[activity]} </span>}
        {activity && chat && <ChatLink chat={chat} />}
      </span>
      <Button
        small
        icon={X}
        label={activity ? words.end : t.common.close}
        onPress={() => withTalk((loaded) => loaded.hangUp(true))}
      />
      <p role="alert">{notice}</p>
    </section>
  );
}

function ChatLink({ chat }: { chat: string }): ReactNode {
  return (
    <Link href={chatPath(chat)} className="wide-only">
      {useNames()(chat)}
    </Link>
  );
}
