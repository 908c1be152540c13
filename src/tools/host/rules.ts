import { BelfryError } from '../../domain/errors';
import type { Turn } from '../../domain/turns/turn';
import type { Config } from '../../home/config';

/** The owner's standing rules, and those given to this work alone. */
export const rulesFor = ({ settings }: Config, { rights }: Turn): string[] => [
  ...settings.approvals.allow,
  ...rights.allow,
];

export const isOnline = ({ rights }: Turn): boolean => rights.switches.internet === 'on';

export function requireInternet(turn: Turn): void {
  if (isOnline(turn)) return;
  throw new BelfryError('forbidden', 'The internet is switched off here. The owner can send /internet on.');
}
