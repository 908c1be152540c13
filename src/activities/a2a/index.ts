import { watchAgentCall } from './agent-call';
import { checkPageOfTask } from './check-page';
import { giveUpPush, pushTask } from './push';
import { closeTaskRound, nextOfTask } from './rounds';

export const a2aVerbs = {
  local: { nextOfTask, closeTaskRound, giveUpPush },
  steps: { checkPageOfTask },
  pushes: { pushTask },
  polls: { watchAgentCall },
};
