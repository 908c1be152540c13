import { calling } from '../support/scripting';
import type { Rig } from './rig';

export interface Case {
  /** The start of its row in the table. */
  limit: string;
  refusal: RegExp;
  /** Goes up to the limit. It is not timed. */
  prepare?(rig: Rig): unknown;
  /** Goes past it, and gives the answer. */
  send(rig: Rig): Promise<string>;
}

export type Send = Case['send'];
export const past = (limit: string, refusal: RegExp, send: Send, prepare?: Case['prepare']): Case => ({
  limit,
  refusal,
  send,
  prepare,
});
export const long = (length: number) => 'a'.repeat(length);
export const many = (count: number, item: unknown) => Array(count).fill(item);
export const api =
  (method: string, path: string, body?: unknown, headers = {}): Send =>
  async ({ belfry }) => {
    const answer = await belfry.request(method, path, body, headers);
    return `${answer.status} ${answer.body.error?.message}`;
  };
/** The stand-in model makes the call, and answers with its result. */
export const tool =
  (name: string, args: (rig: Rig) => object): Send =>
  (rig) => {
    rig.belfry.model.answer(calling([name, args(rig)]));
    return rig.belfry.say('local:tools', 'Go.');
  };
