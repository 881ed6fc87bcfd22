/** Changed paths, with the folders above them: a file on one side conflicts with a folder of its name on the other. */
export interface Footprint {
  files: Set<string>;
  folders: Set<string>;
}

export function footprintOf(paths: string[]): Footprint {
  const folders = new Set<string>();
  for (const path of paths)
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1))
      folders.add(path.slice(0, end));
  return { files: new Set(paths), folders };
}

const meet = (a: Set<string>, b: Set<string>): boolean =>
  a.size > b.size ? meet(b, a) : [...a].some((path) => b.has(path));

export function overlap(a: Footprint, b: Footprint): boolean {
  return meet(a.files, b.files) || meet(a.files, b.folders) || meet(b.files, a.folders);
}
