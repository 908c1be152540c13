import type { Choice, Prompt } from '../../domain/deliveries/prompt';

/** Only for approvals: elsewhere a "yes" is more likely meant for the agent. */
const APPROVAL_WORDS = new Map<string, Choice>([
  ['y', 'approve'],
  ['yes', 'approve'],
  ['n', 'deny'],
  ['no', 'deny'],
]);

export const menuOf = ({ choices }: Prompt): string =>
  choices.map(({ label }, index) => `[${index + 1}] ${label}`).join('   ');

/** The prompts that wait for an answer. One at a time is on offer. */
export class OpenPrompts {
  private readonly open = new Map<string, Prompt>();
  private offered: string | undefined;
  /** A bare number answers only until the talk has moved on. A choice's label always does. */
  private takesNumbers = false;

  /** An approval holds up its turn, so it comes first; otherwise the newest does. */
  get current(): Prompt | undefined {
    const prompts = [...this.open.values()];
    return prompts.findLast(({ kind }) => kind === 'approval') ?? prompts.at(-1);
  }

  get ids(): string[] {
    return [...this.open.keys()];
  }

  add(prompt: Prompt): void {
    this.open.set(prompt.id, prompt);
  }

  /** Returns whether it was open. */
  close(id: string): boolean {
    return this.open.delete(id);
  }

  /** The prompt to put to the user now, unless it is on offer already. */
  nextOffer(): Prompt | undefined {
    const { current } = this;
    if (current?.id === this.offered) return undefined;
    this.offered = current?.id;
    this.takesNumbers = true;
    return current;
  }

  /** The choice that a line makes, if it is one and not a message. */
  read(line: string): { prompt: Prompt; choice: Choice } | undefined {
    const prompt = this.current;
    if (!prompt) return undefined;
    const word = line.trim().toLowerCase();
    const meant = (prompt.kind === 'approval' && APPROVAL_WORDS.get(word)) || word;
    const found = prompt.choices.find(
      ({ choice, label }, index) =>
        meant === choice || meant === label.toLowerCase() || (this.takesNumbers && meant === String(index + 1)),
    );
    if (!found) this.takesNumbers = false;
    return found && { prompt, choice: found.choice };
  }
}
