import { addDefaultChat, addOwnChatOn, addTarget, chatOn, isPlatform, platformLabel } from './carry';
import type { ImportContext, ImportedJob } from './reading';

interface Origin {
  platform?: string;
  chat_id?: string;
  thread_id?: string;
}

export const partsOf = (deliver: string[] = []): string[] => [
  ...new Set(deliver.flatMap((item) => item.split(',').map((part) => part.trim())).filter(Boolean)),
];

/** Hermes Agent's `deliver`, of a job or a blueprint. */
export function takeHermesTargets(
  job: ImportedJob,
  deliver: string[] | undefined,
  origin: Origin | undefined,
  { homeChats = [], settings }: ImportContext,
): void {
  const originChat = chatOn(origin?.platform ?? '', origin?.chat_id, origin?.thread_id);
  const add = (target: string | undefined, written: string): unknown =>
    target ? addTarget(job, target) : job.lostTargets.push(written);

  function addHomeOn(platform: string): void {
    const home = homeChats.find((chat) => chat.startsWith(`${platform}:`));
    const known = home ?? (origin?.platform === platform ? originChat : undefined);
    if (known) addTarget(job, known);
    else addOwnChatOn(job, platform, settings, `${platformLabel(platform)}'s home channel`);
    if (known && !home) job.changes.push(`Its home channel is unknown, so it delivers to its origin, ${known}.`);
  }

  function addAllHomes(): void {
    for (const chat of homeChats) addTarget(job, chat);
    if (homeChats.length > 0) job.changes.push(`Of all home channels, it delivers to ${homeChats.join(', ')}.`);
    else addOwnChatOn(job, 'telegram', settings, 'the target "all"');
  }

  for (const part of partsOf(deliver)) {
    const [platform = '', chat, thread] = part.toLowerCase().split(':');
    if (platform === 'local') continue;
    if (platform === 'origin' && origin?.platform) add(originChat, `${origin.platform}:${origin.chat_id ?? ''}`);
    else if (platform === 'origin' && homeChats[0]) addTarget(job, homeChats[0]);
    else if (platform === 'origin') addDefaultChat(job, settings, 'the chat that it was made in');
    else if (platform === 'all') addAllHomes();
    else if (isPlatform(platform) && !chat) addHomeOn(platform);
    else add(chatOn(platform, chat, thread), part);
  }
}
