// A home in which others than the owner have work open: a member, another agent and a program.
import { startBelfry } from '../support/belfry';
import { call } from '../support/scripting';

export const MEMBER = 1;

export interface GuestWork {
  /** Of the recorded home alone. */
  callerToken: string;
  askingTask: string;
  sleepingTask: string;
  membersReminder: string;
  proposal: string;
  programQuestion: string;
}

export async function hostGuests({ stopped = false } = {}) {
  const people = { a: { ids: [`telegram:${MEMBER}`] } };
  const belfry = await startBelfry({
    stopped,
    settings: { people, a2a: { enabled: true, timeout: '3650d' }, approvals: { unattended_timeout: '3650d' } },
  });
  belfry.model.answer(({ lastUser, toolResults }) => {
    if (toolResults.length > 0) return 'Ok.';
    if (lastUser.endsWith('Think')) return call('ask_caller', { question: 'Why?' });
    if (lastUser.endsWith('Sleep')) return call('wait', { when: 'in 700 days' });
    if (lastUser.endsWith('I like tea.')) return call('memory', { action: 'add', text: 'Likes tea.' });
    return lastUser.includes('Remember this.') ? call('memory', { action: 'add', text: 'From a forward.' }) : 'Noted.';
  });
  return belfry;
}
