// Translated by a model.
export default {
  'Take tasks from other agents, at POST /a2a': 'Aufgaben von anderen Agenten annehmen, unter POST /a2a',
  "Each caller's requests": 'Die Anfragen jedes Aufrufers',
  "Each caller's unfinished tasks": 'Die unerledigten Aufgaben jedes Aufrufers',
  "Each caller's day. Default: budget.member_daily_tokens":
    'Der Tag jedes Aufrufers. Standard: budget.member_daily_tokens',
  'How long a task may last, here or at another agent':
    'Wie lange eine Aufgabe dauern darf, hier oder bei einem anderen Agenten',
  'Private hosts that callers may be notified at': 'Private Hosts, an denen Aufrufer benachrichtigt werden dürfen',
  'The agents that ask_agent reaches, by name': 'Die Agenten, die ask_agent erreicht, nach Namen',
  'Its address, or that of its agent card': 'Seine Adresse oder die seiner Agentenkarte',
  'The variable that holds its bearer token': 'Die Variable mit seinem Bearer-Token',
  'Tells the model what it is good for': 'Sagt dem Modell, wofür er gut ist',
  'Send Authorization: Bearer with a token of this Belfry. The owner can make one with: belfry token create':
    'Sende Authorization: Bearer mit einem Token dieses Belfry. Ein neues gibt es mit: belfry token create',
  'Other agents': 'Andere Agenten',
  'The answer to call {0}': 'Die Antwort auf den Aufruf {0:word}',
  'There is no agent "{0}". Those in a2a.agents are: {1}.': 'Es gibt keinen Agenten „{0}“. In a2a.agents stehen: {1}.',
  "The agent {0} has no token. Add {1} to the home's .env.":
    'Der Agent {0:word} hat kein Token. Trage {1} in die .env des Home-Ordners ein.',
  'The card of {0} points to another address. Set a2a.agents.{1}.url to {2} if you trust it.':
    'Die Karte von {0:word} verweist auf eine andere Adresse. Setze a2a.agents.{1}.url auf {2}, wenn du ihr vertraust.',
  'The agent {0} did not answer ({1}).': 'Der Agent {0:word} hat nicht geantwortet ({1}).',
  'The agent {0} sent over {1} MB.': 'Der Agent {0:word} hat über {1} MB gesendet.',
  'The agent {0} refused the token (HTTP {1}).': 'Der Agent {0:word} hat das Token abgelehnt (HTTP {1}).',
  'Check a2a.agents.{0}.token_env.': 'Prüfe a2a.agents.{0}.token_env.',
  'Check a2a.agents.{0} in config.yaml.': 'Prüfe a2a.agents.{0} in config.yaml.',
  'The agent {0} is busy (HTTP 429).': 'Der Agent {0:word} ist ausgelastet (HTTP 429).',
  'The agent {0} answered HTTP {1}.': 'Der Agent {0:word} hat mit HTTP {1} geantwortet.',
  'The agent {0} gave an error: "{1}".': 'Der Agent {0:word} meldet einen Fehler: „{1}“.',
};
