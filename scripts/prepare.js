// npm runs this before `npm pack`, after `npm install` in a clone, and twice when Belfry is installed from a git URL.
// `npm start` and `npm test` make a quicker build of their own, and `--omit=dev` leaves no compiler to build with.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { isFresh, root } = require('./build/stamp');
const { install } = require('./install');

const dist = join(root, 'dist');

// The first `npx belfry` in a clone runs this too. To build then would empty dist/ under the Belfry of `npm start`.
const lacksTypes = process.env.npm_command !== 'exec' && !existsSync(join(dist, 'client', 'index.d.ts'));

if (!isFresh(dist) || lacksTypes) {
  if (process.env.npm_command === 'pack') install();
  if (existsSync(join(root, 'node_modules', 'typescript'))) require('./build');
}
