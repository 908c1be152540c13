import { ALLOW_RULE_FORMS, isAllowRule } from '../../domain/agent/allow-rules';
import { invalid } from '../../domain/errors';
import { jobDefaults } from '../../domain/jobs/job-defaults';
import { readWhen } from '../../domain/time/when';
import { readOptionalFile, writeTextFile } from '../../lib/text-file';
import { clockOfActor, OWNER } from '../../services/core';
import { diagnose } from '../../services/doctor';
import { revive } from '../../services/reconcile';
import { rootSchema } from '../../services/settings/keys';
import { addRule, listRules, removeRule } from '../../services/settings/rules';
import { listSecrets, removeSecret, saveSecret } from '../../services/settings/secrets';
import { changeSettings, showSettings } from '../../services/settings/settings';
import {
  listProviders,
  listSetUpChannels,
  modelNamesAt,
  saveTestedModel,
  setUpChannel,
} from '../../services/settings/setup';
import { getStatus } from '../../services/status/status';
import { getUsage } from '../../services/status/usage';
import { voiceInfo } from '../../services/voice/voice';
import { commandsOf } from '../commands';
import type { Handlers } from '../route';
import { makeSignInLink } from './sign-in';

export const system: Handlers['system'] = {
  status: (gateway) => getStatus(gateway),
  revive: (core) => revive(core),
  when: (core, { body }) => readWhen(body, clockOfActor(core, OWNER), core.config.settings.cron.min_interval),
  doctor: (gateway, { query }) => diagnose(gateway, query),
  usage: (core, { query }) => getUsage(core, query),
};

export const app: Handlers['app'] = {
  voice: (core) => voiceInfo(core),
  signInLink: (gateway, { body }) => makeSignInLink(gateway, body.url),
  jobDefaults: ({ config }, { query }) => jobDefaults(config.settings, query),
  commands: (core) => commandsOf(core).map(({ name, usage = null, description }) => ({ name, usage, description })),
  hidden: ({ store }) => store.hidden.list(),
  hide: ({ store }, { body }) => store.hidden.add(body.id).then(() => body),
};

export const settings: Handlers['settings'] = {
  get: ({ config }) => showSettings(config),
  change: ({ config }, { body }) => changeSettings(config, body),
  schema: () => ({ ...rootSchema() }),
  persona: ({ config }) => ({ text: readOptionalFile(config.home.soul) }),
  savePersona({ config }, { body }) {
    writeTextFile(config.home.soul, body.text);
    return body;
  },
};

export const secrets: Handlers['secrets'] = {
  list: ({ config }) => listSecrets(config),
  save: ({ config }, { params, body }) => saveSecret(config, params.name, body.value),
  remove: ({ config }, { params }) => removeSecret(config, params.name),
};

export const setup: Handlers['setup'] = {
  providers: ({ config }) => listProviders(config),
  models: async ({ config }, { body }) => (await modelNamesAt(config, body)).map((name) => ({ name })),
  saveModel: async ({ config }, { body }) => ({ message: await saveTestedModel(config, body) }),
  channels: ({ config }) => listSetUpChannels(config),
  channel: ({ config }, { params, body }) => setUpChannel(config, params.name, body.answers),
};

export const rules: Handlers['rules'] = {
  list: ({ config }) => listRules(config),
  add(core, { body }) {
    if (!isAllowRule(body.rule)) throw invalid(`rule: expected ${ALLOW_RULE_FORMS}`);
    addRule(core, body.rule);
    return body;
  },
  remove: (core, { query }) => removeRule(core, query.rule),
};
