import type { SearchAttributePair } from '@temporalio/common';
import { SEARCH_ATTRIBUTE } from './ids';
import type { WorkflowCall } from './inputs';

type Values = { [Name in keyof typeof SEARCH_ATTRIBUTE]?: string };

function valuesOf({ type, args }: WorkflowCall): Values {
  switch (type) {
    case 'chat':
    case 'goal':
    case 'heartbeat':
    case 'speech':
      return { kind: type, chat: args[0].chat };
    case 'followUp':
      return { kind: args[0].kind, chat: args[0].chat };
    case 'job':
      return { kind: type, job: args[0].id };
    case 'run':
      return { kind: type, job: args[0].job_id };
    case 'delivery':
      return { kind: type, chat: args[0].target };
    case 'conversionDraft':
    case 'conversionTrial':
      return { kind: 'conversion' };
    case 'a2aTask':
    case 'a2aPush':
    case 'agentCall':
      return { kind: 'a2a' };
    case 'subAgent':
      return { kind: 'sub-agent' };
    case 'command':
    case 'proposal':
    case 'review':
      return { kind: type };
    case 'session':
      return {};
    default:
      return { kind: 'upkeep' };
  }
}

/** A child has its parent's where it has none of its own. */
export function searchAttributesOf(call: WorkflowCall, ofParent: SearchAttributePair[] = []): SearchAttributePair[] {
  const values = valuesOf(call);
  return Object.entries(SEARCH_ATTRIBUTE).flatMap(([what, name]): SearchAttributePair[] => {
    const value = values[what as keyof Values];
    return value ? [{ key: { name, type: 'KEYWORD' }, value }] : ofParent.filter(({ key }) => key.name === name);
  });
}
