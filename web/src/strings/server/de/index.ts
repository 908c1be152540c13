// Translated by a model.
import type { Catalogue } from '../translate';
import agents from './agents';
import blueprints from './blueprints';
import causes from './causes';
import channels from './channels';
import commands from './commands';
import connections from './connections';
import doctor from './doctor';
import mcpServer from './mcp-server';
import plugins from './plugins';
import refusals from './refusals';
import { instants, number, schedule } from './schedule';
import settings from './settings';
import times from './times';
import voice from './voice';
import words from './words';
import work from './work';

export default {
  texts: {
    ...blueprints,
    ...causes,
    ...channels,
    ...commands,
    ...connections,
    ...doctor,
    ...mcpServer,
    ...plugins,
    ...agents,
    ...refusals,
    ...settings,
    ...times,
    ...voice,
    ...words,
    ...work,
  },
  instants,
  number,
  schedule,
} satisfies Catalogue;
