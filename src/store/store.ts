import type { LiveEvent } from '../domain/events';
import type { StoredGoal } from '../domain/goals/goal';
import type { StoredHeartbeat } from '../domain/heartbeats/heartbeat';
import { A2aPushes, A2aTasks } from './a2a';
import { Browsers } from './access/browsers';
import { Tokens } from './access/tokens';
import { ModelCalls } from './agent/model-calls';
import { ModelOutages } from './agent/model-outages';
import { Pictures } from './agent/pictures';
import { Transcripts } from './agent/transcripts';
import { Attempts, Turns } from './agent/turns';
import { Background } from './background';
import { CalendarFeeds } from './calendar-feeds';
import { ChannelStates } from './channel-state';
import { Chats } from './chats/chats';
import { Messages } from './chats/messages';
import { OnePerChat } from './chats/one-per-chat';
import { Search } from './chats/search';
import { Uploads } from './chats/uploads';
import { Deliveries } from './deliveries/deliveries';
import { Notices } from './deliveries/notices';
import { Questions } from './deliveries/questions';
import type { Driver } from './engines/engine';
import type { Events } from './events';
import { FollowUps } from './follow-ups/follow-ups';
import { HookCalls } from './follow-ups/hook-calls';
import { Hidden } from './hidden';
import { Invites } from './invites';
import { Conversions } from './jobs/conversions';
import { JobBlueprints, JobSources, Jobs } from './jobs/jobs';
import { Monitors } from './jobs/monitors';
import { Runs } from './jobs/runs';
import { Changes, Facts, Proposals } from './memory';
import { PluginRecords } from './plugins';
import { Requests } from './requests';
import { Totals } from './status/totals';
import type { Database } from './tables';

/** Holds text and answers lists. Every write is keyed, so that doing it twice changes nothing. */
export class Store {
  readonly a2aPushes = new A2aPushes(this);
  readonly a2aTasks = new A2aTasks(this);
  readonly attempts = new Attempts(this);
  readonly background = new Background(this);
  readonly browsers = new Browsers(this);
  readonly calendarFeeds = new CalendarFeeds(this);
  readonly changes = new Changes(this);
  readonly channelStates = new ChannelStates(this);
  readonly chats = new Chats(this);
  readonly conversions = new Conversions(this);
  readonly deliveries = new Deliveries(this);
  readonly facts = new Facts(this);
  readonly followUps = new FollowUps(this);
  readonly hookCalls = new HookCalls(this);
  readonly goals = new OnePerChat<StoredGoal>('goal', this);
  readonly heartbeats = new OnePerChat<StoredHeartbeat>('heartbeat', this);
  readonly hidden = new Hidden(this);
  readonly invites = new Invites(this);
  readonly jobs = new Jobs(this);
  readonly jobBlueprints = new JobBlueprints(this);
  readonly jobSources = new JobSources(this);
  readonly messages = new Messages(this);
  readonly modelCalls = new ModelCalls(this);
  readonly modelOutages = new ModelOutages(this);
  readonly monitors = new Monitors(this);
  readonly notices = new Notices(this);
  readonly pictures = new Pictures(this);
  readonly plugins = new PluginRecords(this);
  readonly proposals = new Proposals(this);
  readonly questions = new Questions(this);
  readonly requests = new Requests(this);
  readonly runs = new Runs(this);
  readonly search = new Search(this);
  readonly tokens = new Tokens(this);
  readonly totals = new Totals(this);
  readonly transcripts = new Transcripts(this);
  readonly turns = new Turns(this);
  readonly uploads = new Uploads(this);

  constructor(
    readonly db: Database,
    readonly events: Events,
    private readonly lock: Driver['lock'],
  ) {}

  /**
   * All or nothing, and one at a time, across processes, among the transactions that name any of the same `locks`. A
   * lock is the id of what is read and then changed: a follow-up, a job, a turn, or a chat for its heartbeat and goal.
   * `work` must use the store that it is handed.
   */
  async atomically<T>(locks: string[], work: (store: Store) => Promise<T>): Promise<T> {
    const held: LiveEvent[] = [];
    const events: Events = { publish: (event) => held.push(event), subscribe: (to) => this.events.subscribe(to) };
    const result = await this.db.transaction().execute(async (transaction) => {
      await this.lock(locks).execute(transaction);
      return work(new Store(transaction, events, this.lock));
    });
    for (const event of held) this.events.publish(event);
    return result;
  }

  async check(): Promise<void> {
    await this.db.selectFrom('store_version').select('version').executeTakeFirstOrThrow();
  }

  async close(): Promise<void> {
    await this.events.close?.();
    await this.db.destroy();
  }
}
