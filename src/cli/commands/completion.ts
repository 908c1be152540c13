import { Argument, type Command } from 'commander';
import { excerpt } from '../../domain/text';
import { COMPLETION_SCRIPTS, completions } from '../completion';
import { print } from '../output';

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('Print the script that completes commands and flags in a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(COMPLETION_SCRIPTS)))
    .action((shell: keyof typeof COMPLETION_SCRIPTS) => print(COMPLETION_SCRIPTS[shell]));
  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action((words: string[]) => {
      for (const { word, description } of completions(program, words)) print(`${word}\t${excerpt(description)}`);
    });
}
