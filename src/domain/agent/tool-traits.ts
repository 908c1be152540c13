import type { Act } from './policy';

type Effect =
  /** Its result holds words that the owner did not write: a page, a file, a program's output. */
  | 'reads-outside'
  /** It changes something that outlasts the turn. Dry runs go without it, and a call is not repeated after a crash. */
  | 'lasting'
  /** It needs this Belfry's files or programs, so no other worker may run it. */
  | 'needs-host';

/** What a tool declares about itself. Rules read it from `core.tools`, and so import no tool's code. */
export interface ToolTraits {
  name: string;
  /** What people see while it runs, and in a run's steps: "Reading a file". */
  label: string;
  /** A shorter label for the terminal, where the arguments follow: "Reading: notes.md". */
  verb?: string;
  effects: Effect[];
  /** All that its calls can do, which decides who may make them: see policy.ts. Default: `owners`. */
  acts?: Act[];
  /** Keeps a `lasting` tool in dry runs, since jobs cannot be tried without it. */
  inDryRuns?: boolean;
  /** It is only for the tasks of other agents, so no job can name it. */
  forCallers?: true;
  /** A script could do the same, so cost advice may suggest one. */
  scriptable?: boolean;
  /** For cost advice: calls that agree in this argument count as the same work. Default: all must agree. */
  aimedBy?: string;
  /** Matches the results which say that work was scheduled. An answer that promises work with none is questioned. */
  scheduled?: RegExp;
}

export const toolNamed = <Tool extends ToolTraits>(tools: readonly Tool[], name: string): Tool | undefined =>
  tools.find((tool) => tool.name === name);

export const toolNames = (tools: readonly ToolTraits[]): string[] => [...new Set(tools.map(({ name }) => name))];

export const joinsDryRuns = ({ effects, inDryRuns }: ToolTraits): boolean => inDryRuns ?? !effects.includes('lasting');
