// Translated by a model.
// What runs, goals, heartbeats and memory report.
export default {
  'Allow {0}?': '{0:word} erlauben?',
  'The agent\'s reason: "{0}"': 'Begründung des Agenten: „{0}“',
  'A forward, a program or a heartbeat may be behind this, and not you.':
    'Dahinter kann eine Weiterleitung, ein Programm oder ein Heartbeat stecken statt dir.',
  '"Always allow" adds this rule, also for unattended work:\n{0}':
    '„Immer erlauben“ legt diese Regel an, auch für unbeaufsichtigte Arbeit:\n{0}',
  'Always allowed from now on: {0}\nTo take that back: /rules': 'Ab jetzt immer erlaubt: {0}\nZum Zurücknehmen: /rules',
  'Allowed this once, as the rule could not be saved.':
    'Nur dieses Mal erlaubt, da sich die Regel nicht speichern ließ.',
  'For sub-agent {0} ("{1}"):\n{2}': 'Für Unteragent {0} („{1}“):\n{2:text}',
  'Job "{0}" asks:': 'Der Job „{0}“ fragt:',
  'Task "{0}" asks:': 'Die Aufgabe „{0}“ fragt:',
  "the job's timeout": 'die Arbeitszeit des Jobs',
  'It timed out. Ask for less at once, or raise {0}.':
    'Die Zeit ist abgelaufen. Verlange weniger auf einmal oder erhöhe {0:text}.',
  '{0} is no longer a member.': '{0} ist kein Mitglied mehr.',
  'The worker stopped answering, again and again. Run: belfry doctor':
    'Der Worker hat immer wieder nicht geantwortet. Führe aus: belfry doctor',
  'It waited for 7 days in vain.': '7 Tage Warten waren vergeblich.',
  'It is being stopped.': 'Wird angehalten.',
  '(This turn failed.)': '(Diese Runde ist fehlgeschlagen.)',
  '(This turn was stopped.)': '(Diese Runde wurde angehalten.)',
  'the machine was restarted, or something other than Belfry killed it':
    'Der Rechner wurde neu gestartet, oder etwas anderes als Belfry hat ihn beendet',
  'It is still running.': 'Läuft noch.',
  'This was done all the same, so do not ask for it again:':
    'Das wurde trotzdem erledigt, bitte also nicht noch einmal darum:',
  'Its reply could not be delivered.': 'Die Antwort ließ sich nicht zustellen.',
  'Should the agent know about this result of "{0}"?': 'Soll der Agent von diesem Ergebnis von „{0}“ erfahren?',
  'Answered: {0}': 'Beantwortet: {0}',
  'It was settled before it could be sent.': 'Es war erledigt, bevor es gesendet werden konnte.',
  'It could not be delivered: {0}': 'Die Zustellung ist fehlgeschlagen: {0:text}',
  '(This is the last reminder. It counts as unanswered until you tap Done.)':
    '(Das ist die letzte Erinnerung. Sie gilt als unbeantwortet, bis du „Erledigt“ antippst.)',
  'Gave up waiting until {0}.': 'Das Warten wurde aufgegeben (Bedingung: {0:text}).',
  'The last check saw:': 'Die letzte Prüfung ergab:',
  'Follow-up {0} ("{1}"): {2}': 'Wiedervorlage {0:word} („{1}“): {2:text}',
  'It was stopped.': 'Das wurde angehalten.',
  'Follow-up {0} ("{1}") failed: {2}': 'Die Wiedervorlage {0:word} („{1}“) ist fehlgeschlagen: {2:text}',
  '[timed out after {0}]': '[Zeitüberschreitung nach {0}]',
  "A member's turn was running.": 'Die Runde eines Mitglieds lief gerade.',
  'The heartbeat needs attention.': 'Der Heartbeat braucht dich.',
  'the job was removed': 'Der Job wurde entfernt',
  'silent: there was nothing to report': 'Still: Es gab nichts zu melden',
  'the output was empty': 'Die Ausgabe war leer',
  'Job "{0}" made changes:': 'Der Job „{0}“ hat etwas geändert:',
  'Sub-agent {0} ("{1}") had made changes:': 'Der Unteragent {0} („{1}“) hatte etwas geändert:',
  '{0} gave no script in bash, Python or JavaScript. Try again, or choose another model.':
    '{0} hat kein Skript in Bash, Python oder JavaScript geliefert. Versuche es erneut oder wähle ein anderes Modell.',
  'The gate `{0}` {1}, so the output was not delivered.':
    'Das Gate `{0}` {1:text}, daher wurde die Ausgabe nicht zugestellt.',
  "ran into the job's timeout": 'hat die Arbeitszeit des Jobs überschritten',
  'could not start': 'ließ sich nicht starten',
  'exited with code {0}': 'endete mit Code {0:number}',
  'exited with code {0} after {1} attempt{}s': 'endete nach {1:number} Versuchen mit Code {0:number}',
  'exited with code {0} after {1} attempt': 'endete nach {1:number} Versuch mit Code {0:number}',
  'timed out after {0}': 'wurde nach {0:word} abgebrochen',
  'was killed': 'wurde beendet',
  '{0} exited with code {1}.': '{0:word} endete mit Code {1:number}.',
  '{0} timed out after {1}.': '{0:word} wurde nach {1:word} abgebrochen.',
  '{0} was killed{}.': '{0:word} wurde beendet.',
  'overlap: {0}': 'Überschneidung: {0:text}',
  'Belfry stopped while {0} was running, so it may have done part of its work. To have it run again in that case, set rerun_interrupted.':
    'Belfry wurde beendet, während {0} lief. Ein Teil der Arbeit kann also schon getan sein. Soll das Skript dann noch einmal laufen, setze rerun_interrupted.',
  'An older store was put back, so job "{0}" has its earlier schedule again ({1}). To change it, run: belfry cron edit {2} --schedule WHEN':
    'Ein älterer Speicherstand wurde zurückgespielt, daher hat der Job „{0}“ wieder seinen früheren Zeitplan ({1}). Zum Ändern führe aus: belfry cron edit {2} --schedule WANN',
  'Belfry stopped in the middle of this step.': 'Belfry wurde mitten in diesem Schritt beendet.',
  'Follow-up {0} failed.': 'Die Wiedervorlage {0:word} ist fehlgeschlagen.',
  'It was this {0}:\n{1}': 'Es war diese {0:text}:\n{1}',
  'Run {0} of job "{1}" failed.': 'Der Lauf {0} des Jobs „{1}“ ist fehlgeschlagen.',
  'A message in this chat could not be answered. {0} Send it again, or start afresh with /new.':
    'Eine Nachricht in diesem Chat ließ sich nicht beantworten. {0:text} Sende sie noch einmal oder beginne mit /new von vorn.',
  'Job {0} has stopped. {1} If you want it, create it again.':
    'Der Job {0} wurde angehalten. {1:text} Wenn du ihn brauchst, lege ihn neu an.',
  'Message {0} could not be sent.': 'Die Nachricht {0} ließ sich nicht senden.',
  "This chat's {0} has stopped. {1} If you want it, set it again with /{2}.":
    'Angehalten: {0:text} dieses Chats. {1:text} Zum erneuten Setzen: /{2}.',
  'That {0} has changed meanwhile.': 'Dieser {0:text} hat sich inzwischen geändert.',
  'The change that you approved was not made.': 'Die Änderung, die du erlaubt hast, wurde nicht vorgenommen.',
  '(The model gave an empty answer.)': '(Das Modell hat eine leere Antwort gegeben.)',
  '(Nothing to report.)': '(Nichts zu melden.)',
  '(The model wrote a tool call that could not be read. Nothing was run for it.)':
    '(Das Modell hat einen unlesbaren Werkzeugaufruf geschrieben. Dafür wurde nichts ausgeführt.)',
  "(This answer is cut off: it reached the model's output limit.)":
    '(Diese Antwort ist abgeschnitten: Sie hat die Ausgabegrenze des Modells erreicht.)',
  "(This answer is cut off: the provider's filter stopped it.)":
    '(Diese Antwort ist abgeschnitten: Der Filter des Anbieters hat sie gestoppt.)',
  'Refused, for want of approval: {0}': 'Abgelehnt, da die Freigabe fehlt: {0}',
  'To allow that, run: belfry cron edit {0}': 'Um das zu erlauben, führe aus: belfry cron edit {0}',
  "To allow that, run it again with: belfry follow-up add 'in 1 minute' {0}":
    "Um das zu erlauben, starte die Aufgabe erneut mit: belfry follow-up add 'in 1 minute' {0}",
  'No rule allows that, and a beat cannot ask. Ask for it in the chat, or reword the heartbeat.':
    'Keine Regel erlaubt das, und ein Takt kann nicht fragen. Bitte im Chat darum oder formuliere den Heartbeat um.',
  'To allow that, send in its chat: {0}': 'Um das zu erlauben, sende in seinem Chat: {0}',
  'It is waiting for an answer.': 'Wartet auf eine Antwort.',
  "It is waiting in the model's queue.": 'Wartet in der Warteschlange des Modells.',
  'It is waiting for its sub-agents or commands.': 'Wartet auf Unteragenten oder Befehle.',
  'is being stopped': 'wird angehalten',
  'is running': 'läuft',
  'ended with exit {0}': 'endete mit Exit-Code {0:number}',
  'was killed at its deadline (tools.background_timeout)':
    'wurde nach Ablauf seiner Frist beendet (tools.background_timeout)',
  'was killed: {0}': 'wurde beendet: {0:text}',
  'is lost: {0}': 'ist verloren: {0:text}',
  'Command {0} ({1}) {2}.': 'Der Befehl {0:word} ({1}) {2:text}.',
  'the agent that started it stopped it': 'Der Agent, der ihn gestartet hat, hat ihn angehalten',
  'the {}owner{} stopped it': 'Du hast ihn angehalten',
  'the {}agent{} stopped it': 'Der Agent hat ihn angehalten',
  'the work that started it was stopped': 'Die Arbeit, die ihn gestartet hat, wurde angehalten',
  'its workflow was cancelled in Temporal': 'Sein Workflow wurde in Temporal abgebrochen',
  'It names no script, so no_agent is dropped and the agent runs it.':
    'Kein Skript ist genannt, daher entfällt no_agent und der Agent übernimmt.',
  'It needs skills, which a script cannot follow.': 'Er braucht Skills, denen ein Skript nicht folgen kann.',
  'It has {0} to go by, and needs {1}.': 'Er hat erst {0:text} als Grundlage und braucht {1}.',
  'It has {0} run{} to go by, and needs {1}.': 'Er hat erst {0:number} Lauf als Grundlage und braucht {1}.',
  'It uses {0}, which a script cannot call.': 'Er nutzt {0}, das ein Skript nicht aufrufen kann.',
  'It chooses its tools as it goes.': 'Er wählt seine Werkzeuge von Fall zu Fall.',
  'It makes one call, to write what a script could not.':
    'Er macht einen Aufruf, um zu schreiben, was ein Skript nicht könnte.',
  'Its answers are {0} tokens long, such as {}"{1}"{}.': 'Seine Antworten sind {0:text} Tokens lang, etwa „{1}“.',
  'It makes {0} tool calls for an answer that follows a pattern.':
    'Er macht {0:text} Werkzeugaufrufe für eine Antwort, die einem Muster folgt.',
  'It makes the same calls every time: {0}': 'Er macht jedes Mal dieselben Aufrufe: {0}',
  'Both its calls and its answers vary.': 'Sowohl seine Aufrufe als auch seine Antworten wechseln.',
  'It makes one call, to read the output of other jobs.':
    'Er macht einen Aufruf, um die Ausgabe anderer Jobs zu lesen.',
  "Today's budget": 'Das heutige Budget',
  "The job's budget for today": 'Das heutige Budget des Jobs',
  'The budget for one run': 'Das Budget für einen Lauf',
  'Your budget for today': 'Dein heutiges Budget',
  'Tasks wait until tomorrow. Reminders still come, and /remind still sets them.':
    'Aufgaben warten bis morgen. Erinnerungen kommen weiter, und /remind legt sie weiter an.',
  '{0} is used up: {1} of {2} tokens{}.': '{0:text} ist aufgebraucht: {1:number} von {2:number} Tokens.',
  '{0} is used up: {1} of {2}.': '{0:text} ist aufgebraucht: {1} von {2}.',
  'To allow more, raise {0} in config.yaml.': 'Um mehr zu erlauben, erhöhe {0} in der config.yaml.',
  'To allow more: belfry cron edit {0} --budget {1}_{2}=AMOUNT':
    'Um mehr zu erlauben: belfry cron edit {0} --budget {1}_{2}=MENGE',
  'Jobs, follow-up tasks, heartbeats and goals that need the model wait, with no further message, and go on by themselves at midnight.':
    'Jobs, Aufgaben, Heartbeats und Ziele, die das Modell brauchen, warten ohne weitere Nachricht und laufen um Mitternacht von selbst weiter.',
  'Reminders, scripts and your own chat go on. /usage shows where it went.':
    'Erinnerungen, Skripte und dein eigener Chat laufen weiter. /usage zeigt, wohin es ging.',
  "{0}'s budget for today": 'Das heutige Budget von {0:word}',
  'Follow-up {0} was stopped.': 'Die Wiedervorlage {0:word} wurde angehalten.',
  'Job "{0}" was stopped. {1} If that happens again today, there is no further message.':
    'Der Job „{0}“ wurde angehalten. {1:text} Passiert das heute noch einmal, kommt keine weitere Nachricht.',
  '{0} has no price in budget.prices, so limits in money do not count its calls.':
    '{0} hat keinen Preis in budget.prices, daher zählen Kostengrenzen seine Aufrufe nicht.',
  'notify_session "{0}" is not auto, button or off, so auto is used.':
    'notify_session „{0}“ ist weder auto noch button noch off, daher gilt auto.',
  'Added to context.': 'In den Kontext übernommen.',
  'Dismissed.': 'Verworfen.',
  'Expired without an answer.': 'Ohne Antwort abgelaufen.',
  'Added to context, because this question could not be sent.':
    'In den Kontext übernommen, weil sich diese Frage nicht senden ließ.',
  'Approved.': 'Erlaubt.',
  'Denied.': 'Abgelehnt.',
  'Always allowed.': 'Immer erlaubt.',
  'Denied: no answer came in time.': 'Abgelehnt: Es kam keine Antwort rechtzeitig.',
  'Denied: the conversation moved on.': 'Abgelehnt: Die Unterhaltung ging weiter.',
  'Denied: this question could not be sent.': 'Abgelehnt: Diese Frage ließ sich nicht senden.',
  'Answered.': 'Beantwortet.',
  'Skipped.': 'Übersprungen.',
  'No answer came in time.': 'Es kam keine Antwort rechtzeitig.',
  'The work was stopped.': 'Die Arbeit wurde angehalten.',
  'This question could not be sent.': 'Diese Frage ließ sich nicht senden.',
  'Done.': 'Erledigt.',
  'Snoozed.': 'Verschoben.',
  'Closed.': 'Geschlossen.',
  'Snoozed for {0}.': 'Um {0:word} verschoben.',
  'Snoozed {}until {0}.': 'Verschoben auf {0:text}.',
  'Got it. It takes effect as soon as the worker is back.': 'Verstanden. Es wirkt, sobald der Worker wieder läuft.',
  'Already settled, so nothing changed.': 'Schon entschieden, daher hat sich nichts geändert.',
  'It was being sent just then, and may have arrived.': 'Sie wurde gerade gesendet und kann angekommen sein.',
  '(Late: this was due {0}.)': '(Verspätet: Das war fällig am {0:text}.)',
  'The gate "{0}" {1}, the same way {2} times in a row.':
    'Das Gate „{0}“ {1:text}, {2:number}-mal in Folge auf dieselbe Weise.',
  'timed out (goals.gate_timeout)': 'hat die Zeit überschritten (goals.gate_timeout)',
  'Goal done after {0}.': 'Ziel erreicht: {0:text}.',
  '{0}, and {1} passed': '{0:text} und {1:text} bestanden',
  'The goal needs you. {0}': 'Das Ziel braucht dich. {0}',
  'Answer here, and it goes on.': 'Antworte hier, dann geht es weiter.',
  'It has used its {0} (goals.max_turns).': 'Es hat seine {0:text} verbraucht (goals.max_turns).',
  'The goal is paused, and not done.': 'Das Ziel pausiert und ist nicht erreicht.',
  'To go on: /goal resume': 'Zum Fortsetzen: /goal resume',
  'Its answer could not be read; goals.judge_model can name a better model.':
    'Seine Antwort war nicht lesbar; goals.judge_model kann ein besseres Modell nennen.',
  'The judge gave no verdict in {0} tries.': 'Das Modell hat in {0} Versuchen kein Urteil gefällt.',
  'It was outside {0}.': 'Es war außerhalb von {0}.',
  'It was in quiet hours.': 'Es war Ruhezeit.',
  '{0} beats in a row failed. The last: {1}': '{0:number} Takte in Folge sind fehlgeschlagen. Der letzte: {1:text}',
  'The heartbeat is paused.': 'Der Heartbeat pausiert.',
  'When that is mended: /heartbeat resume': 'Wenn das behoben ist: /heartbeat resume',
  'Job "{0}" works again, after {1} failed run{}.':
    'Der Job „{0}“ funktioniert wieder, nach {1:number} fehlgeschlagenen Lauf.',
  'Job "{0}" works again, after {1} failed run{}s.':
    'Der Job „{0}“ funktioniert wieder, nach {1:number} fehlgeschlagenen Läufen.',
  'Job "{0}" works again, after {1} run{} with a refused call{}.':
    'Der Job „{0}“ funktioniert wieder, nach {1:number} Lauf mit abgelehntem Aufruf.',
  'Job "{0}" works again, after {1} run{}s{} with a refused call{}.':
    'Der Job „{0}“ funktioniert wieder, nach {1:number} Läufen mit abgelehntem Aufruf.',
  'Job "{0}" failed{}: {1}': 'Der Job „{0}“ ist fehlgeschlagen: {1:text}',
  'Job "{0}" was interrupted{}: {1}': 'Der Job „{0}“ wurde unterbrochen: {1:text}',
  'Once that is mended, try it with: belfry cron run {0}': 'Wenn das behoben ist, teste ihn mit: belfry cron run {0}',
  'Job "{0}" needs attention.': 'Der Job „{0}“ braucht dich.',
  'reasoning_effort {0} is not a level, so it is ignored.': 'reasoning_effort {0} ist keine Stufe und wird ignoriert.',
  '{0}, so its runs will fail. Run: belfry init':
    '{0:text}, daher werden seine Läufe fehlschlagen. Führe aus: belfry init',
  'No model is set up for its provider, {0}': 'Für seinen Anbieter {0:word} ist kein Modell eingerichtet',
  'No model is set up': 'Kein Modell ist eingerichtet',
  'There is no tool {0}, so its runs go without. The tools are: {1}.':
    'Das Werkzeug {0} gibt es nicht, daher fehlt es seinen Läufen. Die Werkzeuge sind: {1}.',
  'Only scripts are given secrets, so {0} goes unused. To send a key to a host, set tools.headers.':
    'Nur Skripte erhalten Geheimnisse, daher bleibt {0} ungenutzt. Um einen Schlüssel an einen Host zu senden, setze tools.headers.',
  'overlap: the run before it was still going': 'Überschneidung: Der vorige Lauf dauerte noch an',
  'overlap: {0} runs were already queued': 'Überschneidung: {0} Läufe waren schon eingereiht',
  'missed: Belfry was down for this slot and any others before {0}':
    'Verpasst: Belfry lief nicht, zu diesem Termin und allen weiteren vor {0:text}',
  'missed: Belfry was down, and catch_up is skip': 'Verpasst: Belfry lief nicht, und catch_up ist skip',
  'skipped on request': 'Auf Wunsch ausgelassen',
  'Its last {0} results could not be delivered.': 'Seine letzten {0} Ergebnisse ließen sich nicht zustellen.',
  'held up: its last {0} results are still waiting to be delivered':
    'Aufgehalten: Seine letzten {0} Ergebnisse warten noch auf die Zustellung',
  'Job "{0}" is paused.': 'Der Job „{0}“ pausiert.',
  'Once that is mended: belfry cron resume {0}': 'Wenn das behoben ist: belfry cron resume {0}',
  'unchanged: the monitor saw nothing new': 'Unverändert: Der Monitor hat nichts Neues gesehen',
  'gate: the script said wakeAgent false': 'Gate: Das Skript hat wakeAgent false gemeldet',
  'Created{} skill {0}': 'Skill {0:word} angelegt',
  'Removed{} skill {0}': 'Skill {0:word} entfernt',
  'Changed{} skill {0}': 'Skill {0:word} geändert',
  'Replaced {}"{0}"{} with {}"{1}"': '„{0}“ durch „{1}“ ersetzt',
  'Remembered {}"{0}"': '„{0}“ gemerkt',
  'Forgot {}"{0}"': '„{0}“ vergessen',
  'Forget: {0}': 'Vergessen: {0}',
  'Remember: {0}': 'Merken: {0}',
  'Create the skill {0}:\n{1}': 'Den Skill {0:word} anlegen:\n{1}',
  'Change the skill {0}:': 'Den Skill {0:word} ändern:',
  'It had read text from outside, so these may not be your words.':
    'Dabei wurde Text von außen gelesen, das sind also vielleicht nicht deine Worte.',
  'Allow a change to {}memory{}? It comes from {0}.': 'Eine Änderung am Gedächtnis erlauben? Herkunft: {0:text}.',
  'Allow a change to {0}? It comes from {1}.': 'Eine Änderung erlauben ({0:text})? Herkunft: {1:text}.',
  'It ran in the sandbox, with no network, since the agent has changed files in {0}. To let it out, the owner can add {1} to sandbox.outside in config.yaml, or {2}':
    'Das lief in der Sandbox, ohne Netzwerk, da der Agent Dateien in {0} geändert hat. Um es herauszulassen, ergänze {1} unter sandbox.outside in der config.yaml oder {2:text}',
  'Belfry killed the processes that this left running.':
    'Belfry hat die Prozesse beendet, die dabei zurückgeblieben sind.',
  '(What has changed in {0} goes here.)': '(Hier steht, was sich in {0} geändert hat.)',
  '(The output of {0} goes here.)': '(Hier steht die Ausgabe von {0}.)',
  '{0} was to be skipped, but is no slot now. Skip another if you need to.':
    '{0} sollte ausfallen, ist aber kein Termin mehr. Lass bei Bedarf einen anderen ausfallen.',
  '{0} does not exist, so its runs will fail. Put it there first.':
    '{0} gibt es nicht, daher werden seine Läufe fehlschlagen. Lege die Datei zuerst dort ab.',
  '{0} ({1}) could not join.': '{0} ({1}) konnte nicht beitreten.',
  'If that is not who you meant: belfry people remove {0}':
    'Falls du jemand anderen meintest: belfry people remove {0}',
  '{0} has joined as {1}.': '{0} ist als {1} beigetreten.',
  'There was no answer after {0} steps. Ask for less at once, or raise agent.max_steps.':
    'Nach {0} Schritten gab es keine Antwort. Verlange weniger auf einmal oder erhöhe agent.max_steps.',
  'The model asked for over {0} tool calls.': 'Das Modell hat über {0} Werkzeugaufrufe verlangt.',
  'The model was going in circles: it made the same {0} call three times, with the same result.':
    'Das Modell hat sich im Kreis gedreht: Es hat {0} dreimal gleich aufgerufen, mit demselben Ergebnis.',
  'It timed out after {0}.': 'Die Zeit ist nach {0:word} abgelaufen.',
  'Its workflow was terminated in Temporal.': 'Der Workflow wurde in Temporal beendet.',
};
