import { z } from 'zod';
import { isSession } from '../domain/agent/turn';
import { describeOutcome } from '../domain/deliveries/question';
import { deriveId } from '../domain/ids';
import { defineTool } from './tool';

export const askOwner = defineTool({
  name: 'ask_owner',
  label: 'Asking you',
  effects: [],
  acts: ['own'],
  description: 'Ask the user something that you cannot go on without, and wait for the answer.',
  args: z.object({ question: z.string().trim().min(1).max(3000) }),
  offered: (turn) => isSession(turn) && turn.rights.approvals === 'ask' && (!turn.rights.member || turn.kind === 'a2a'),
  async ask({ question }, { core, key }) {
    const id = deriveId('question', key);
    if ((await core.store.questions.find(id))?.question.outcome) return undefined;
    return { id, text: question };
  },
  async run(_args, { core, key }) {
    const { outcome, answer } = await core.store.questions.get(deriveId('question', key));
    if (outcome === 'answer') return `The user answered: ${answer}`;
    return `${describeOutcome('question', outcome ?? 'expired')} Do not ask again. Go on without it, or say what is missing.`;
  },
});
