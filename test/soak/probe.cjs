// Loaded into Muster's own processes. It moves their wall clock, and reports the heap that a collection leaves.
const { readFileSync, renameSync, watch, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const folder = process.env.SOAK_PROBE;
const read = (name) => Number(readFileSync(join(folder, name), 'utf8'));

let collect;

function report() {
  require('node:v8').setFlagsFromString('--expose-gc');
  (collect ??= require('node:vm').runInNewContext('gc'))();
  const { used_heap_size: used, total_physical_size: resident } = require('node:v8').getHeapStatistics();
  writeFileSync(join(folder, 'next-heap'), JSON.stringify({ used, resident }));
  renameSync(join(folder, 'next-heap'), join(folder, 'heap'));
}

if (folder && require('node:worker_threads').isMainThread) {
  let offset = read('clock');
  const realNow = Date.now;
  Date.now = () => realNow() + offset;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, as) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], as),
  });
  watch(folder, { persistent: false }, (_, name) => {
    if (name === 'clock') offset = read('clock');
    if (name === 'measure' && read('measure') === process.pid) report();
  });
}
