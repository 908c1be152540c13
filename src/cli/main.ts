#!/usr/bin/env node
import { CommanderError } from 'commander';
import { BelfryError } from '../domain/errors';
import { FAILED, noteHowToRun, WRONG_USAGE, warn } from './output';
import { createProgram } from './program';

// `belfry … | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : FAILED));

createProgram(process.argv[2])
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
      return;
    }
    if (error instanceof BelfryError) warn(error.message);
    else console.error(error);
    process.exitCode = FAILED;
  })
  .finally(noteHowToRun);
