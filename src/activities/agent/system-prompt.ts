import type { Entry } from '../../domain/agent/entry';
import { systemPrompt } from '../../domain/agent/system-prompt';
import { isSession, type Turn } from '../../domain/agent/turn';
import { digest } from '../../domain/ids';
import { factsSection } from '../../domain/memory/memory';
import { skillsSection } from '../../domain/memory/skill';
import { THE_OWNER } from '../../domain/people/people';
import { workingFolder } from '../../lib/files/paths';
import { hasSandbox } from '../../lib/sandbox/probe';
import { soulOf } from '../../services/agent/instructions';
import type { StoredEntry, Transcript } from '../../store/agent/transcripts';
import { skillFolder } from '../../store/skills/folder';
import { rulesFor } from '../../tools/lib/limits';
import type { Deps } from '../deps';
import { toolsFor } from './toolbox';

const COMMAND_RULES = 'You may run what follows "exact:" as it is, and what follows "shell:" with more arguments.';

/** What a turn starts from. */
export interface PreparedTranscript {
  /** If it is new, and has yet to be saved. */
  transcript?: Transcript;
  entries: Entry[];
  /** Those that the transcript has not been told of. */
  newFacts: string[];
}

/**
 * A transcript keeps its system prompt, byte for byte, since providers cache by prefix. It is written again only when
 * what it was made from changes, or when it holds a fact that has been forgotten.
 */
export async function prepareTranscript(deps: Deps, turn: Turn): Promise<PreparedTranscript> {
  const stored = await deps.store.transcripts.find(turn.transcript);
  if (!stored) {
    const transcript = { id: turn.transcript, summary: null, first_seq: 0, ...(await promptFor(deps, turn)) };
    return { transcript, entries: [], newFacts: [] };
  }
  const rows = await deps.store.transcripts.entries(stored);
  const entries = rows.map(({ entry }) => entry);
  const facts = await factsFor(deps, turn);
  const told = [stored.facts ?? [], ...entries.map((entry) => (entry.role === 'user' && entry.facts) || [])].flat();
  if (stored.facts && stored.basis === basisOf(deps, turn) && told.every((fact) => facts.includes(fact)))
    return { entries, newFacts: facts.filter((fact) => !told.includes(fact)) };
  await renewPrompt(deps, turn, stored, rows);
  return { entries, newFacts: [] };
}

/** The new prompt has every fact, so the notes of new ones leave the entries. */
export async function renewPrompt(deps: Deps, turn: Turn, transcript: Transcript, rows: StoredEntry[]): Promise<void> {
  const prompt = await promptFor(deps, turn);
  await deps.store.atomically([turn.id], async ({ transcripts }) => {
    for (const { key, entry } of rows)
      if (entry.role === 'user' && entry.facts) await transcripts.rewrite(key, { ...entry, facts: undefined });
    await transcripts.save({ ...transcript, ...prompt });
  });
}

function basisOf({ config }: Deps, { rights: { switches } }: Turn): string {
  const { text } = soulOf(config);
  const names = Object.keys(config.settings.people);
  return [`internet ${switches.internet}, memory ${switches.memory}`, ...names, ...(text ? [digest(text)] : [])].join(
    ', ',
  );
}

async function factsFor({ store }: Deps, { rights }: Turn): Promise<string[]> {
  return rights.switches.memory === 'off' ? [] : (await store.facts.all(rights.member)).map(({ text }) => text);
}

async function promptFor(deps: Deps, turn: Turn): Promise<Pick<Transcript, 'system' | 'basis' | 'facts'>> {
  const basis = basisOf(deps, turn);
  const facts = await factsFor(deps, turn);
  return { basis, facts, system: await writeSystemPrompt(deps, turn, facts) };
}

async function writeSystemPrompt(deps: Deps, turn: Turn, facts: string[]): Promise<string> {
  const isForPeople = turn.kind !== 'review' && turn.kind !== 'a2a';
  const soul = isForPeople && soulOf(deps.config).text;
  const { member, switches } = turn.rights;
  const { memory } = switches;
  const { people } = deps.config.settings;
  const hasOwner = Object.values(people).some(({ role }) => role === 'owner');
  const names = [...Object.keys(people), ...(member && !hasOwner ? [THE_OWNER] : [])];
  return systemPrompt({
    kind: turn.kind,
    mayAsk: toolsFor(deps, turn).some(({ name }) => name === 'ask_owner'),
    isMember: Boolean(member),
    sections: [
      soul && `Your persona and standing instructions, from the owner:\n${soul}`,
      isSession(turn) && grantsOf(deps, turn),
      isForPeople && names.length > 0 && `People, whom schedule_follow_up can remind: ${names.join(', ')}.`,
      turn.rights.switches.internet === 'off' && 'The internet is switched off here.',
      memory !== 'on' && `Memory is ${memory} here: nothing can be saved for later chats.`,
      await skillsOf(deps, turn),
      factsSection(facts.map((text) => ({ text }))),
    ],
  });
}

async function skillsOf(deps: Deps, turn: Turn): Promise<string | undefined> {
  if (!toolsFor(deps, turn).some(({ name }) => name === 'skill')) return undefined;
  try {
    return skillsSection((await skillFolder(deps.config.home).list()).skills);
  } catch (error) {
    deps.log.warn({ error }, 'Could not read the skills folder; going on without skills');
    return undefined;
  }
}

/** Where unattended work is, and what it may do there without an approval. */
export function grantsOf(deps: Deps, turn: Turn): string | undefined {
  const tools = toolsFor(deps, turn);
  if (!tools.some(({ toApprove }) => toApprove) || turn.rights.member) return undefined;
  const { approvals, workdir } = turn.rights;
  const rules = rulesFor(deps.config, turn);
  const isSandboxed = hasSandbox(deps.config);
  const fate = approvals === 'ask' ? "wait for the user's approval" : 'are refused in this run';
  const gated = `${isSandboxed ? 'Commands outside the sandbox' : 'Shell commands'}, writes outside the workspace and MCP calls ${fate}`;
  const usesFolder = tools.some(({ effects, name }) => effects.includes('needs-host') && name !== 'skill');
  return [
    ...(usesFolder ? [`Commands and paths start in ${workingFolder(deps.config.home, workdir)}.`] : []),
    ...(rules.length === 0 ? [`${gated}.`] : [`${gated}, except by these rules:`, ...rules]),
    ...(rules.some((rule) => /^(shell|exact):/.test(rule)) ? [COMMAND_RULES] : []),
  ].join('\n');
}
