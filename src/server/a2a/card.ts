import { version } from '../../lib/version';

const MODES = ['text/plain', 'application/json'];

/** Anyone may read it, so it says nothing of the owner. */
export const agentCard = (origin: string): object => ({
  name: 'Belfry',
  description: 'An agent that keeps its promises. Its tasks can wait for days, and survive a restart.',
  version: version(),
  supportedInterfaces: [{ url: `${origin}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: false },
  securitySchemes: { token: { httpAuthSecurityScheme: { scheme: 'Bearer', description: 'A token of scope a2a' } } },
  securityRequirements: [{ schemes: { token: { list: [] } } }],
  defaultInputModes: MODES,
  defaultOutputModes: ['text/plain'],
  skills: [
    {
      id: 'later',
      name: 'Do something later',
      description: 'Waits for a time, and then answers, or reads the public web.',
      tags: ['schedule', 'follow-up'],
      examples: ['In two hours, read https://example.org/status and tell me what it says.'],
    },
    {
      id: 'watch',
      name: 'Watch a page',
      description: 'Waits until a public page changes or matches a pattern.',
      tags: ['monitor', 'web'],
      examples: ['Tell me when https://example.org/releases mentions 2.0.'],
    },
    {
      id: 'owner',
      name: 'Reach the owner',
      description: "Tells Belfry's owner something, now or later, or asks them and waits for the answer.",
      tags: ['reminder', 'human-in-the-loop'],
      examples: ['Ask the owner whether the release may go out.'],
    },
  ],
});
