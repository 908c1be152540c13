import type { Command } from 'commander';
import { findHome } from '../../home/home';
import { print, printLines } from '../output';

export function addServiceCommands(program: Command): void {
  const service = program.command('service').description('Run Belfry as a systemd user unit or a launchd agent');
  service
    .command('install')
    .description('Write the service for this home, and start it')
    .option('--no-start', 'only write it')
    .option('--print', 'only print it')
    .action(async (options: { start: boolean; print?: boolean }) => {
      const { install, managerHere, serviceFor } = await import('../service/install.js');
      if (options.print) print(managerHere().define(serviceFor(findHome())).trimEnd());
      else printLines(await install(managerHere(), findHome(), options.start));
    });
  service
    .command('uninstall')
    .description('Stop the service and remove it; the home stays')
    .action(async () => {
      const { managerHere, uninstall } = await import('../service/install.js');
      printLines(await uninstall(managerHere()));
    });
}
