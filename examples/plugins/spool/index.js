// A channel of JSON files, for an SMS gateway or any program that can read one folder and write another.
//
//   <folder>/out/<id>.json  { chat, text, buttons: [{ label, data }], order }
//   <folder>/in/<id>.json   { chat, sender, sent_at, text }, or for a tap { chat, sender, data }
//
// Files in in/ are read in the order of their names, and must appear whole: write one elsewhere, and move it there.
// Whoever can write there can speak as anyone, so keep the folder away from other users and from the agent.
const { mkdir, readdir, readFile, rename, rm, writeFile } = require('node:fs/promises');
const { isAbsolute, join } = require('node:path');
const { setTimeout: delay } = require('node:timers/promises');
const { definePlugin, z } = require('belfry/plugin');

const POLL_MS = 250;

const Id = z.string().regex(/^[\w.@+-]{1,100}$/);
const Spooled = z.union([
  z.object({ chat: Id, sender: Id, data: z.string().min(1).max(64) }),
  z.object({ chat: Id, sender: Id, sent_at: z.iso.datetime({ offset: true }), text: z.string() }),
]);

async function writeWhole(path, value) {
  await writeFile(`${path}.tmp`, JSON.stringify(value));
  await rename(`${path}.tmp`, path);
}

function read(text) {
  try {
    return Spooled.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

module.exports = definePlugin({
  settings: z.object({ folder: z.string().refine(isAbsolute, 'expected an absolute path') }),

  channel: {
    label: 'Spool',
    abilities: ['buttons', 'idempotent'],
    limits: { textLength: 1600 },
    private: true,

    async send({ chat, text, buttons }, { settings, key }) {
      const out = join(settings.folder, 'out');
      await mkdir(out, { recursive: true });
      // Named by the key, so a second try replaces the first.
      const order = performance.timeOrigin + performance.now();
      await writeWhole(join(out, `${key}.json`), { chat, text, buttons, order });
      return key;
    },

    async receive(inbox, { settings, signal, log }) {
      const folder = join(settings.folder, 'in');
      await mkdir(folder, { recursive: true });
      while (!signal.aborted) {
        for (const id of (await readdir(folder)).filter((name) => name.endsWith('.json')).sort()) {
          const path = join(folder, id);
          const spooled = read(await readFile(path, 'utf8'));
          if (!spooled) {
            log(`${path} is neither a message nor a tap, and was set aside.`);
            await rename(path, `${path}.bad`);
            continue;
          }
          // Belfry drops an id that it has had, and a file's name may be used again.
          await (spooled.data ? inbox.tap(spooled) : inbox.message({ id: `${id} ${spooled.sent_at}`, ...spooled }));
          // Only now that Belfry has it.
          await rm(path);
        }
        await delay(POLL_MS);
      }
    },
  },
});
