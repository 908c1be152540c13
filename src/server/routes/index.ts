import * as api from '../../api';
import type { Contract } from '../../api/contract';
import { type Handlers, type Route, routeOf } from '../route';
import { a2aTasks } from './a2a';
import { browsers, people, tokens } from './access';
import { agenda } from './agenda';
import { commands, subAgents } from './background';
import { chats, goals, heartbeats } from './chats';
import { buttons, messages, prompts, push, webhooks } from './deliveries';
import { followUps, hooks } from './follow-ups';
import { blueprints, conversions, jobFiles, jobs, runs, scripts, suggestions } from './jobs';
import { changes, memory, skills } from './memory';
import { plugins } from './plugins';
import { app, rules, secrets, settings, setup, system } from './system';

const CONTRACTS = { ...api };

/** In the order of the reference and of OpenAPI, which names a shared schema after its first route. */
const HANDLERS: Handlers = {
  system,
  app,
  settings,
  secrets,
  setup,
  a2aTasks,
  agenda,
  followUps,
  messages,
  jobs,
  runs,
  scripts,
  webhooks,
  jobFiles,
  blueprints,
  suggestions,
  conversions,
  chats,
  heartbeats,
  goals,
  subAgents,
  commands,
  memory,
  skills,
  changes,
  prompts,
  buttons,
  hooks,
  rules,
  people,
  tokens,
  browsers,
  push,
  plugins,
};

export const ROUTES: Route[] = Object.entries<Record<string, unknown>>(HANDLERS).flatMap(([group, handlers]) =>
  Object.entries<Contract>(CONTRACTS[group as keyof Handlers]).map(([name, contract]) =>
    routeOf(contract, handlers[name] as Route['handle']),
  ),
);
