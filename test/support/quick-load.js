// Preloaded into the programs under test, which start some two hundred times in a run. Finding and compiling
// modules is half of a start, so each program leaves both results for the next. They last for one run.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname } = require('node:path');
const v8 = require('node:v8');
const { Script } = require('node:vm');

const WORTH_SAVING = 20;
const file = process.env.QUICK_LOAD_FILE;
const read = () => (existsSync(file) ? v8.deserialize(readFileSync(file)) : { paths: new Map(), code: new Map() });
const { paths, code } = read();
const uncached = new Map();

function save() {
  process.off('exit', save);
  if (uncached.size < WORTH_SAVING) return;
  const latest = read();
  for (const [key, path] of paths) latest.paths.set(key, path);
  for (const [path, script] of uncached) latest.code.set(path, script.createCachedData());
  writeFileSync(`${file}.${process.pid}`, v8.serialize(latest));
  renameSync(`${file}.${process.pid}`, file);
}
process.once('exit', save);

// Compiled code fits only the flags that V8 had when it was saved, and a server changes them once it is up.
const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flags) => {
  if (process.listeners('exit').includes(save)) save();
  setFlagsFromString(flags);
};

const resolve = Module._resolveFilename;
Module._resolveFilename = (name, parent, isMain, options) => {
  if (options || !parent) return resolve(name, parent, isMain, options);
  const key = `${parent.path}\n${name}`;
  if (!paths.has(key)) paths.set(key, resolve(name, parent, isMain));
  return paths.get(key);
};

const compile = Module.prototype._compile;
Module.prototype._compile = function (source, path, ...rest) {
  const needsNode = rest[0] === 'module' || /^#!|\bimport\(|\brequire\.\w/.test(source);
  if (needsNode) return compile.call(this, source, path, ...rest);
  const cachedData = code.get(path);
  const script = new Script(Module.wrap(source), { filename: path, cachedData });
  if (!cachedData) uncached.set(path, script);
  const require = (name) => this.require(name);
  return script.runInThisContext().call(this.exports, this.exports, require, this, path, dirname(path));
};
