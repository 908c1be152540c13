import { a2aTaskTools } from './a2a-task';
import { askAgent } from './ask-agent';
import { askOwner } from './ask-owner';
import { commandsTool } from './commands';
import { cronjobTools } from './cronjob';
import { delegateTool } from './delegate';
import { fileTools } from './files/tools';
import { cancelFollowUpTool, listFollowUpsTool } from './follow-ups/list-and-cancel';
import { scheduleTools } from './follow-ups/schedule';
import { mcp } from './mcp';
import { memory } from './memory';
import { searchHistory } from './search-history';
import { sandboxedShell, shell } from './shell';
import { skillTools } from './skill';
import { setTimezone } from './timezone';
import type { Tool } from './tool';
import { webFetch } from './web-fetch';
import { webSearch } from './web-search';

/** Every tool, in the order in which models see them. Two may share a name if no turn is offered both. */
export const TOOLS: readonly Tool[] = [
  ...scheduleTools,
  listFollowUpsTool,
  cancelFollowUpTool,
  ...cronjobTools,
  askOwner,
  shell,
  sandboxedShell,
  commandsTool,
  ...fileTools,
  webFetch,
  webSearch,
  memory,
  ...skillTools,
  searchHistory,
  setTimezone,
  delegateTool,
  mcp,
  askAgent,
  ...a2aTaskTools,
];
