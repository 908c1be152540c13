import { NO_MODEL } from '../../domain/agent/turn';
import { ChatPatch, type ChatSettings, Switches } from '../../domain/chats/chat';
import { can, sharedRoomOf } from '../../domain/chats/chat-address';
import { invalid } from '../../domain/errors';
import { INHERIT } from '../../domain/jobs/job-definition';
import { EFFORTS } from '../../domain/models/model';
import { modelsFor } from '../../domain/models/model-choice';
import { resolveEffort } from '../../domain/models/reasoning';
import { validate } from '../../domain/validate';
import { changeChat, getChat } from '../../services/chats/chat-list';
import { NO_SYNTHESIZER } from '../../services/voice/voice';
import type { Command } from './command';

const isReset = (word: string): boolean => ['default', INHERIT].includes(word.toLowerCase());

export const modelCommand: Command = {
  name: 'model',
  usage: '[NAME [PROVIDER] | default]',
  description: "Show or change this chat's model",
  async run(gateway, { chat, args }) {
    const [model, provider = null] = args.split(/\s+/).filter(Boolean);
    const patch = model && validate(ChatPatch, { model: isReset(model) ? null : model, provider });
    const info = await (patch ? changeChat(gateway, chat, patch) : getChat(gateway, chat));
    const [first, ...fallbacks] = modelsFor(gateway.config.settings, info).map(
      ({ name, provider }) => `${name} (${provider})`,
    );
    if (!first) return NO_MODEL;
    return `This chat uses ${first}.${fallbacks.length > 0 ? ` If that fails: ${fallbacks.join(', ')}.` : ''}`;
  },
};

export const reasoningCommand: Command = {
  name: 'reasoning',
  usage: `[LEVEL | ${INHERIT}]`,
  description: 'Show or set how hard the model thinks',
  async run(gateway, { chat, args }) {
    const { settings } = gateway.config;
    const level = EFFORTS.find((each) => each === args.toLowerCase()) ?? null;
    if (args && !level && !isReset(args)) throw invalid(`Choose one of: ${EFFORTS.join(', ')}, or ${INHERIT}.`);
    const info = await (args ? changeChat(gateway, chat, { reasoning_effort: level }) : getChat(gateway, chat));
    const model = modelsFor(settings, info)[0]?.name ?? '';
    const { effort, source } = resolveEffort({
      own: info.reasoning_effort,
      ownSource: 'chat',
      model,
      agent: settings.agent,
    });
    if (!effort) return "No reasoning effort is set, so the model's own default holds.";
    const setting = source === 'override' ? 'reasoning_overrides' : 'reasoning_effort';
    const origin = source === 'chat' ? 'set for this chat' : `from agent.${setting}`;
    return `Reasoning effort: ${effort}, ${origin}.`;
  },
};

function switchCommand(name: keyof Switches, description: string, meanings: Record<string, string>): Command {
  const usage = Switches.shape[name].options.join('|');
  return {
    name,
    usage,
    description,
    async run(gateway, { chat, args }) {
      const patch = ChatPatch.safeParse({ [name]: args.toLowerCase() }).data;
      if (args && !patch) throw invalid(`Use /${name} ${usage}.`);
      const position = (await (patch ? changeChat(gateway, chat, patch) : getChat(gateway, chat)))[name];
      return `${meanings[position]}${patch ? ' That holds from the next turn, and for follow-ups and jobs made here from now on.' : ''}`;
    },
  };
}

export const internetCommand = switchCommand('internet', 'Let the agent reach the internet, or not', {
  on: 'The internet is on.',
  off: 'The internet is off.',
});

export const memoryCommand = switchCommand('memory', 'Let the agent read and write its memory, or not', {
  on: 'Memory is on.',
  private: 'Memory is private: it is read, and nothing is written.',
  off: 'Memory is off.',
});

const VOICE_MEANINGS: Record<ChatSettings['voice'], string> = {
  on: 'When you send a voice note, the reply comes as one too.',
  always: 'Every reply and reminder comes as a voice note too.',
  off: 'Replies are text only.',
};

export const voiceCommand: Command = {
  name: 'voice',
  usage: 'on|always|off',
  description: 'Have replies spoken, or not',
  forMembers: true,
  async run(gateway, { chat, args, actor }) {
    if (!can(chat, 'voice')) return 'This chat has no voice notes. In the app, use the microphone beside the message.';
    const patch = ChatPatch.safeParse({ voice: args.toLowerCase() }).data;
    if (args && !patch) throw invalid('Use /voice on|always|off.');
    if (patch && actor.by !== 'owner' && sharedRoomOf(chat))
      throw invalid('In a shared chat, only the owner sets that.');
    if (patch && patch.voice !== 'off' && !gateway.config.settings.voice.speak) throw invalid(NO_SYNTHESIZER);
    return VOICE_MEANINGS[(await (patch ? changeChat(gateway, chat, patch) : getChat(gateway, chat))).voice];
  },
};
