// Run by a host's Node from stdin, followed by a call. The copy is put in place only once it is whole.
const fs = require('node:fs');
const { homedir } = require('node:os');
const { basename, dirname, join } = require('node:path');
const { gunzipSync } = require('node:zlib');

globalThis.unpack = ({ folder, version, archive }) => {
  const target = join(homedir(), folder);
  const parent = dirname(target);
  const prefix = `${basename(target)}.partial-`;
  fs.mkdirSync(parent, { recursive: true });
  for (const name of fs.readdirSync(parent).filter((other) => other.startsWith(prefix)))
    fs.rmSync(join(parent, name), { recursive: true, force: true });

  const work = fs.mkdtempSync(join(parent, prefix));
  const fresh = join(work, 'new');
  for (const { path, isProgram, base64 } of JSON.parse(gunzipSync(Buffer.from(archive, 'base64')))) {
    fs.mkdirSync(dirname(join(fresh, path)), { recursive: true, mode: 0o700 });
    fs.writeFileSync(join(fresh, path), Buffer.from(base64, 'base64'), { mode: isProgram ? 0o700 : 0o600 });
  }
  fs.symlinkSync(process.execPath, join(fresh, 'node'));
  fs.writeFileSync(join(fresh, 'version'), `${version}\n`);
  if (fs.existsSync(target)) fs.renameSync(target, join(work, 'old'));
  fs.renameSync(fresh, target);
  fs.rmSync(work, { recursive: true });
};
