import { formatCount } from '../costs/spending';
import { excerpt } from '../text';
import type { BackgroundCommand, Remote, SubAgent, Work } from './work';

type Ended = Pick<BackgroundCommand, 'exit_code' | 'error'> & { status: string };

/** The rest of a sentence about a command. */
function commandState({ status, exit_code, error }: Ended): string {
  if (status === 'running') return error ? 'is being stopped' : 'is running';
  if (status === 'exited') return `ended with exit ${exit_code}`;
  if (status === 'timed_out') return 'was killed at its deadline (tools.background_timeout)';
  return status === 'stopped' ? `was killed: ${error}` : `is lost: ${error}`;
}

export const commandLine = (id: string, command: string, ended: Ended): string =>
  `Command ${id} (${excerpt(command, 60)}) ${commandState(ended)}.`;

export function callLine({ id, agent, text, status, error }: Work, remote: Remote | null): string {
  const call = `Call ${id} to the agent ${agent} ("${excerpt(text, 60)}")`;
  if (status === 'answered') return `${call} ${remote?.asks ? 'came back with a question' : 'was answered'}.`;
  return status === 'stopped' ? `${call} was stopped: ${error}.` : `${call} failed. ${error}`;
}

const STATES = { running: 'at work', answered: 'done', failed: 'failed', stopped: 'stopped' };

const stateOf = ({ status, waits_for }: SubAgent): string =>
  waits_for.length > 0
    ? `waiting for ${waits_for.map((id) => (id.startsWith('cmd_') ? id : `approval ${id}`)).join(' and ')}`
    : STATES[status];

export const treeLines = (agents: SubAgent[]): string[] =>
  agents.map((agent) => {
    const { id, level, task, usage } = agent;
    return `${'  '.repeat(level - 1)}- ${id}, ${stateOf(agent)}, ${formatCount(usage.total_tokens)} tokens: ${excerpt(task, 60)}`;
  });
