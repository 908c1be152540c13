import type { Client } from '@temporalio/client';
import type { Channel } from '../channels/channel';
import type { Config } from '../config/config';
import { turnOrigin } from '../domain/agent/policy';
import type { ToolTraits } from '../domain/agent/tool-traits';
import { type Actor, type Inheritance, personOf, rootKind, saidAt, type Turn } from '../domain/agent/turn';
import { NOTHING_INHERITED } from '../domain/chats/chat';
import { type Chat, sharedRoomOf } from '../domain/chats/chat-address';
import { clockFor } from '../domain/people/people';
import type { ChannelStatus, Health } from '../domain/status/status';
import { durationMs } from '../domain/time/duration';
import type { Clock } from '../domain/time/zone';
import type { Log } from '../lib/log';
import { isOutage } from '../store/errors';
import type { Store } from '../store/store';
import type { Plugins } from './plugins/plugins';

/** What every operation needs. Routes, chat commands and the model's tools all call the same ones with it. */
export interface Core {
  config: Config;
  store: Store;
  temporal: Client;
  log: Log;
  /** The registry. It is handed in, since tools call these operations. */
  tools: readonly ToolTraits[];
  /** Absent unless some are listed, or once were. */
  plugins?: Plugins;
  /** Of the embedded server's Web UI. */
  embeddedUiUrl?: string;
  /** The task queue of the host that has the scripts, the workspace and the desktop. */
  hostQueue: string;
  /** When this process started or last woke; what fell due before then is late. It changes, so keep no copy. */
  upSinceMs: number;
}

/** Of the Temporal Web UI, if there is one to link to. */
export const uiUrlOf = ({ embeddedUiUrl, config }: Core): string | null =>
  embeddedUiUrl ?? config.settings.temporal.ui_url ?? null;

/** The core, and what only the process that faces the outside knows. */
export interface Gateway extends Core {
  health(): Promise<Health>;
  channels: {
    /** Of those that need set-up, or that receive. */
    statuses(): Promise<ChannelStatus[]>;
    /** Undefined while the channel takes no such calls. */
    handleWebhook(channel: Channel, request: Request): Promise<Response | undefined>;
  };
}

/** Also null once the embedded server has deleted a workflow that ended at `endedAt`. */
export function temporalUrl(core: Core, workflowId: string, endedAt?: string | null): string | null {
  const { temporal, config } = core;
  const uiUrl = uiUrlOf(core);
  const keptMs = config.variables.TEMPORAL_ADDRESS ? Infinity : durationMs(config.settings.history.keep);
  if (endedAt && Date.now() - Date.parse(endedAt) > keptMs) return null;
  const namespace = encodeURIComponent(temporal.options.namespace);
  return uiUrl && `${uiUrl.replace(/\/+$/, '')}/namespaces/${namespace}/workflows/${encodeURIComponent(workflowId)}`;
}

export const OWNER: Actor = { by: 'owner' };

/** The chat that a request was made in, or else the default one. */
export function originOf({ config }: Core, actor: Actor): Chat {
  return actor.by === 'agent' ? actor.turn.chat : (actor.chat ?? config.settings.default_chat);
}

/** What an actor's times are read against: their present zone and language, and when they spoke. */
export const clockOfActor = ({ config }: Pick<Core, 'config'>, actor: Actor): Clock =>
  clockFor(config.settings, personOf(actor).person, saidAt(actor));

/** What goes to other chats stays out of a group, and from work and words that are not a person's own. */
export function seesAllChats(core: Core, actor: Actor): boolean {
  const isPersons = actor.by !== 'agent' || ['owner', 'member'].includes(turnOrigin(actor.turn));
  return isPersons && !((actor.by === 'agent' || actor.chat) && sharedRoomOf(originOf(core, actor)));
}

/** Work made outside any chat follows the settings. */
export async function inheritanceOf({ store }: Core, actor: Actor): Promise<Inheritance> {
  if (actor.by === 'agent') return actor.turn.rights;
  if (!actor.chat) return NOTHING_INHERITED;
  const { model, provider, internet, memory } = (await store.chats.get(actor.chat)).settings;
  return { model, provider, switches: { internet, memory } };
}

/** A record that cannot be shown is left out of its list, so that it spoils none of the others. */
export async function presentEach<Row, Shown>(
  { log }: Pick<Core, 'log'>,
  rows: Row[],
  present: (row: Row) => Shown | Promise<Shown>,
): Promise<Shown[]> {
  const shown = rows.map(async (row): Promise<Shown[]> => {
    try {
      return [await present(row)];
    } catch (error) {
      if (isOutage(error)) throw error;
      log.warn({ error }, 'A damaged record was left out of a list');
      return [];
    }
  });
  return (await Promise.all(shown)).flat();
}

const WORK_OF_A_CHAT = { chat: 'the chat', beat: 'the heartbeat of', goal: 'the goal of', review: 'the review of' };

/** The job, task or chat that a turn belongs to, in words. */
export async function madeIn({ store }: Core, turn: Turn): Promise<string> {
  const { chat, source, job_id } = turn;
  const kind = rootKind(turn);
  if (kind === 'follow_up') return `the task ${source} of ${chat}`;
  if (kind === 'a2a') return `the task ${source} of another agent`;
  if (kind !== 'run') return `${WORK_OF_A_CHAT[kind]} ${chat}`;
  return `the job "${(await store.jobs.find(job_id ?? ''))?.definition.name ?? job_id}"`;
}
