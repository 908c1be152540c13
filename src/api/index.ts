// Every JSON operation, under the names that the client gives it. Those of `system` are the client's own methods.
export { a2aTasks } from './a2a';
export { browsers, tokens } from './access';
export { agenda } from './agenda';
export { commands, subAgents } from './background';
export { chats, goals, heartbeats } from './chats';
export { buttons, messages, prompts, push, webhooks } from './deliveries';
export { followUps, hooks } from './follow-ups';
export { blueprints, jobFiles, suggestions } from './job-files';
export { conversions, jobs, runs, scripts } from './jobs';
export { changes, memory, skills } from './memory';
export { people } from './people';
export { plugins } from './plugins';
export { app, rules, secrets, settings, setup, system } from './system';
