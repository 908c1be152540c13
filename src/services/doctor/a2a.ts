import type { Config } from '../../config/config';
import { faultOf, orWell, problems, type Verdict } from '../../domain/status/verdict';
import { connect } from '../a2a/remote-agent';

const TIMEOUT_MS = 10_000;

/** Reads each agent's card, and tries the token with a request that starts nothing. */
export async function checkAgents(config: Config): Promise<Verdict> {
  const names = Object.keys(config.settings.a2a.agents);
  const found = await Promise.all(
    names.map((name) =>
      connect(config, name, AbortSignal.timeout(TIMEOUT_MS))
        .then((agent) => agent.greet())
        .then(
          () => undefined,
          (error: unknown) => faultOf(error, `Check a2a.agents.${name} in config.yaml.`),
        ),
    ),
  );
  return names.length > 0 ? orWell(problems(...found), `${names.join(', ')} answered`) : [];
}
