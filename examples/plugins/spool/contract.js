// Runs the contract that Belfry's own channels pass: node --test contract.js
const { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { test } = require('node:test');
const { channelContract } = require('belfry/plugin/testing');
const spool = require('.');

/** The program on the other side of the folder. */
function start() {
  const folder = mkdtempSync(join(tmpdir(), 'spool-'));
  const [inbox, out] = ['in', 'out'].map((name) => join(folder, name));
  for (const each of [inbox, out]) mkdirSync(each);
  let count = 1000;

  function put(fields) {
    writeFileSync(join(folder, 'draft'), JSON.stringify({ chat: 'ada', sender: 'ada', ...fields }));
    renameSync(join(folder, 'draft'), join(inbox, `${count++}.json`));
  }
  const sent = () =>
    readdirSync(out)
      .map((name) => JSON.parse(readFileSync(join(out, name), 'utf8')))
      .sort((a, b) => a.order - b.order);

  return {
    settings: { folder },
    target: 'ada',
    owner: 'ada',
    arrived: () => sent().map(({ chat, text, buttons }) => ({ to: chat, text, buttons: buttons.map((b) => b.label) })),
    say: ({ text, at = new Date(), stranger }) => put({ text, sent_at: at, ...(stranger && { sender: 'eve' }) }),
    tap(label) {
      const { buttons } = sent().at(-1);
      put({ data: buttons.find((button) => button.label === label).data });
    },
    breakDown() {
      rmSync(out, { recursive: true });
      writeFileSync(out, 'A file where the folder was');
      return () => rmSync(out);
    },
    close: () => rmSync(folder, { recursive: true }),
  };
}

for (const { name, run } of channelContract(spool, start)) test(name, run);
