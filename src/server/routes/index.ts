import type { Route } from '../route';
import { appRoutes } from './app';
import { blueprintRoutes } from './blueprints';
import { chatRoutes } from './chats';
import { costRoutes } from './costs';
import { followUpRoutes } from './follow-ups';
import { goalRoutes } from './goals';
import { heartbeatRoutes } from './heartbeats';
import { hookRoutes } from './hooks';
import { jobFileRoutes } from './job-files';
import { jobRoutes } from './jobs';
import { memoryRoutes } from './memory';
import { promptRoutes } from './prompts';
import { systemRoutes } from './system';
import { webhookRoutes } from './webhooks';

export const ROUTES: Route[] = [
  systemRoutes,
  appRoutes,
  followUpRoutes,
  jobRoutes,
  webhookRoutes,
  jobFileRoutes,
  blueprintRoutes,
  costRoutes,
  chatRoutes,
  heartbeatRoutes,
  goalRoutes,
  memoryRoutes,
  promptRoutes,
  hookRoutes,
].flat();
