// Translated by a model.
export default {
  'Its file has changed since Belfry started.': 'Seine Datei hat sich seit dem Start von Belfry geändert.',
  'Files or npm packages that extend Belfry. They run with your rights':
    'Dateien oder npm-Pakete, die Belfry erweitern. Sie laufen mit deinen Rechten',
  'A path that starts with ./, / or ~/, or the name of an npm package':
    'Ein Pfad, der mit ./, / oder ~/ beginnt, oder der Name eines npm-Pakets',
  "The plugin's own settings": 'Die eigenen Einstellungen des Plugins',
  'a plugin is named after its file, which needs a Latin letter or a digit':
    'Ein Plugin heißt wie seine Datei, die dafür einen lateinischen Buchstaben oder eine Ziffer braucht',
  'two plugins are named {0}. Remove or rename one': 'Zwei Plugins heißen {0}. Entferne eines oder benenne es um',

  'Plugin "{0}"': 'Plugin „{0}“',
  loaded: 'geladen',
  'Mend or remove it, and run: belfry restart': 'Repariere oder entferne es und führe aus: belfry restart',
  'The plugin {0} could not be loaded: {1}': 'Das Plugin {0:word} konnte nicht geladen werden: {1:text}',
  'To see where: node --check {0}.': 'Die Stelle zeigt: node --check {0}.',
  'The plugin {0} cannot run: {1}': 'Das Plugin {0:word} kann nicht laufen: {1:text}',
  'The plugin {0} failed in {1}: {2}': 'Das Plugin {0:word} ist in {1} fehlgeschlagen: {2:text}',
  'The plugin {0} stopped: {1}': 'Das Plugin {0:word} wurde beendet: {1:text}',
  'The plugin {0} is gone.': 'Das Plugin {0:word} ist nicht mehr da.',
  'Add it to plugins in config.yaml again, and run: belfry restart':
    'Trage es wieder unter plugins in config.yaml ein und führe aus: belfry restart',
  'it did not answer within {0}s': 'Es hat nicht innerhalb von {0} s geantwortet',
  'it exited with status {0}': 'Es hat sich mit Status {0} beendet',
  'it was stuck in a loop': 'Es hing in einer Schleife fest',
  'The call may or may not have taken effect.': 'Ob der Aufruf gewirkt hat, ist unbekannt.',
  'The plugin has changed since Belfry started. Run: belfry restart':
    'Das Plugin hat sich seit dem Start von Belfry geändert. Führe aus: belfry restart',
  "The plugin's send gave no message id.": 'Die Funktion send des Plugins hat keine Nachrichten-ID geliefert.',
  '{0} has no handler for {1}.': '{0:word} hat keinen Handler für {1:word}.',
  'A plugin can keep at most 1 MB under one key. Split the value.':
    'Ein Plugin kann höchstens 1 MB unter einem Schlüssel ablegen. Teile den Wert auf.',

  '"{0}" is no package\'s name. Start a path with ./, as in: ./plugins/weather.js':
    '„{0}“ ist kein Paketname. Beginne einen Pfad mit ./, etwa: ./plugins/weather.js',
  'The package {0} is not installed. Run: npm install --prefix {1}':
    'Das Paket {0} ist nicht installiert. Führe aus: npm install --prefix {1}',
  'The package {0} is not installed.': 'Das Paket {0} ist nicht installiert.',
  '{0} does not exist. Correct plugins in config.yaml.': '{0} existiert nicht. Korrigiere plugins in config.yaml.',
  '{0} lies in {1}, where the agent can write. Move it to {2}.':
    '{0} liegt in {1}, wo der Agent schreiben kann. Verschiebe es nach {2}.',
  'Correct plugins in config.yaml.': 'Korrigiere plugins in config.yaml.',
  '{0} lies in {1}, where the agent can write.': '{0} liegt in {1}, wo der Agent schreiben kann.',
  'Move it to {0}.': 'Verschiebe es nach {0}.',
  'Its default export is no plugin. Write: export default definePlugin({ … })':
    'Sein Standardexport ist kein Plugin. Schreibe: export default definePlugin({ … })',
  '{0}: that name is taken.': '{0:word}: Dieser Name ist vergeben.',
  'Addresses that start with {0}: are taken, so its file needs another name.':
    'Adressen, die mit {0}: beginnen, sind vergeben, also braucht seine Datei einen anderen Namen.',
  'app: {0} does not exist.': 'app: {0} existiert nicht.',
  'This plugin has no channel.': 'Dieses Plugin hat keinen Kanal.',
};
