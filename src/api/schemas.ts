// The schemas that a contract can name.

export { A2aTask, A2aTaskQuery } from '../domain/a2a/task';
export { Browser, EndedBrowsers } from '../domain/access/browser';
export { CreatedToken, NewToken, Token } from '../domain/access/token';
export { Agenda, AgendaQuery, CalendarFeed } from '../domain/agenda/agenda';
export { StandingRule } from '../domain/agent/allow-rules';
export { BackgroundCommand, CommandDetail, CommandQuery, SubAgent, SubAgentQuery } from '../domain/background/work';
export { Blueprint, BlueprintUse, BlueprintValues, JobBlueprint } from '../domain/blueprints/blueprint';
export { ChatInfo, ChatPatch, ChatsQuery, CommandInfo, Streaming } from '../domain/chats/chat';
export { Accepted, Announcement, Message, MessageQuery, NewMessage } from '../domain/chats/message';
export { Advice } from '../domain/costs/advice';
export { UsageQuery, UsageReport } from '../domain/costs/usage';
export { Delivery } from '../domain/deliveries/delivery';
export { Notice } from '../domain/deliveries/notice';
export { PushState, PushSubscription } from '../domain/deliveries/push';
export { Answer, Question as Prompt, Reply } from '../domain/deliveries/question';
export { Webhook } from '../domain/deliveries/webhook';
export { FollowUp, FollowUpPatch, FollowUpQuery, NewFollowUp, Snooze } from '../domain/follow-ups/follow-up';
export { Hook } from '../domain/follow-ups/hook';
export { Scheduled } from '../domain/follow-ups/scheduled';
export { Goal, NewGate, NewGoal } from '../domain/goals/goal';
export { Heartbeat, NewHeartbeat } from '../domain/heartbeats/heartbeat';
export { ImportReport, NewImport } from '../domain/import/report';
export { Conversion, NewConversion } from '../domain/jobs/conversion';
export { DryRun, DryRunRequest } from '../domain/jobs/dry-run';
export { Job, JobPatch, NewJob, SkipRequest } from '../domain/jobs/job';
export { JobDefaults, JobDefaultsQuery } from '../domain/jobs/job-defaults';
export { Run, RunDetail, RunQuery } from '../domain/jobs/run';
export { NewScript, Script, ScriptRef, ScriptTrial, TrialResult } from '../domain/jobs/script';
export { ApplyReport, ExportedFile, NewApply } from '../domain/jobs-file/report';
export { Change } from '../domain/memory/change';
export { Erased, EraseQuery, Fact, Memory, NewFact } from '../domain/memory/memory';
export { SkillDetail, SkillEdit, SkillSummary, SkillText } from '../domain/memory/skill';
export { PageQuery } from '../domain/page';
export { Invite, NewInvite, Person } from '../domain/people/invite';
export { Whereabouts, ZoneChange } from '../domain/people/travel';
export { PluginInfo } from '../domain/plugins/plugin';
export {
  ChannelAnswers,
  ChannelStep,
  HiddenItem,
  ModelChoice,
  ModelEntry,
  ModelPlace,
  Persona,
  ProviderInfo,
  Secret,
  SecretValue,
  SettingsSchema,
  SetUpChannel,
  Tested,
} from '../domain/settings/setup';
export { SettingsPatch, ShownSettings } from '../domain/settings/shown-settings';
export { Diagnosis, DoctorQuery, NewSignInLink, Revival, SignInLink, Status } from '../domain/status/status';
export { WhenQuestion, WhenReading } from '../domain/time/when';

import { z } from 'zod';
import { Chat } from '../domain/chats/chat-address';
import { Notice } from '../domain/deliveries/notice';
import { QuestionKind } from '../domain/deliveries/question';
import { PageQuery } from '../domain/page';

export const ChatQuery = PageQuery.extend({ chat: Chat.optional() });
export const PromptQuery = ChatQuery.extend({ kind: QuestionKind.optional() });
export const NoticeQuery = ChatQuery.extend({ state: Notice.shape.state.optional() });
export const MessageIds = z.strictObject({ ids: z.array(z.string().max(100)).min(1).max(500) });
export { VoiceInfo } from '../domain/voice/voice';
