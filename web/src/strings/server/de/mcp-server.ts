// Translated by a model.
export default {
  'Work that a program has scheduled cannot run commands.':
    'Was ein Programm geplant hat, kann keine Befehle ausführen.',
  'That time recurs. Use schedule_recurring_reminder.': 'Diese Zeit wiederholt sich. Nimm schedule_recurring_reminder.',
  'That time does not recur. Give one such as "every day at 9", or use schedule_follow_up.':
    'Diese Zeit wiederholt sich nicht. Gib eine wie "every day at 9" an, oder nimm schedule_follow_up.',
  'A recurring reminder stays a reminder. Give its words as reminder.':
    'Eine wiederkehrende Erinnerung bleibt eine Erinnerung. Gib ihren Text als reminder an.',
  'The program "{0}" asks:': 'Das Programm „{0}“ fragt:',
  '{0} of your questions wait for an answer, which is the limit. Wait for one of them.':
    '{0:number} deiner Fragen warten auf eine Antwort, mehr sind nicht möglich. Warte auf eine davon.',
  'You have asked no question {0}. Leave the id out to see which there are.':
    'Du hast keine Frage {0:word} gestellt. Lass die ID weg, um zu sehen, welche es gibt.',
};
