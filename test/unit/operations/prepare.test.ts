import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

test('the quick build of `npm start` is left alone by npx, and replaced by an install', () => {
  const clone = mkdtempSync(join(tmpdir(), 'belfry-test-'));
  const node = (args: string[], npm_command = '') =>
    execFileSync(process.execPath, args, { cwd: clone, env: { npm_command }, encoding: 'utf8' });
  try {
    cpSync(join(__dirname, '..', '..', '..', 'scripts'), join(clone, 'scripts'), { recursive: true });
    writeFileSync(join(clone, 'scripts', 'build', 'index.js'), "console.log('building')");
    for (const folder of ['src', 'web', 'dist', 'node_modules/typescript'])
      mkdirSync(join(clone, folder), { recursive: true });
    node(['-e', "const stamp = require('./scripts/build/stamp'); stamp.writeStamp('dist', stamp.fingerprint())"]);
    expect(['exec', 'install'].map((command) => node(['scripts/prepare.js'], command))).toEqual(['', 'building\n']);
  } finally {
    rmSync(clone, { recursive: true });
  }
});
