import type { FollowUp } from './follow-up';

/** A task may work, or wait for an answer, for days. A reminder that is on its way cannot be called back. */
export const isCancellable = ({ kind, status }: Pick<FollowUp, 'kind' | 'status'>): boolean =>
  status === 'waiting' || (status === 'running' && kind === 'task');
