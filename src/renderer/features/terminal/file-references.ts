/** Text that may name a file, and where it stands in its line. */
export interface FileReference {
  start: number;
  end: number;
  path: string;
  line?: number;
  column?: number;
}

const MAX_PATH = 1024;
/** In quotes or an agent's `Read(…)` a path may hold spaces. Elsewhere a space needs a backslash. */
const PATHS = [
  /(?<=["'`(])[^"'`():\s][^"'`():]*(?=["'`):])/gu,
  // Brackets are part of a path only between slashes, as in app/(shop)/[id]/page.tsx.
  /(?:\\ |(?<=\/)\([\w.-]+\)(?=\/)|(?<=\/)\[{1,2}[\w.-]+\]{1,2}|[\p{L}\p{N}\p{M}_.~/@+$%-])+/gu,
];
/** `:12:3`, `(12,3)`, `#L12` and Python's `", line 12`. */
const POSITION =
  /^(?::(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|#L(\d{1,9})|", line (\d{1,9}))/;

/** The best reading comes first where two overlap. Only the disk can tell which are files. */
export function fileReferences(text: string): FileReference[] {
  return PATHS.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ 0: found, index: start }) => {
    if (found.length > MAX_PATH) return [];
    // A full stop ends the sentence.
    const written = found.replace(/[. ]+$/, '');
    const after = start + written.length;
    const [suffix = '', ...groups] = POSITION.exec(text.slice(after, after + 32)) ?? [];
    const [line, column] = groups.filter(Boolean).map((digits) => Math.max(Number(digits), 1));
    if (!/\p{L}/u.test(written) || written.startsWith('//') || !(line || /[./]|file$/.test(written)))
      return [];
    const path = written.replaceAll('\\ ', ' ');
    const reference = { start, end: after + suffix.length, path, line, column };
    // Agents mention a file as @path, and folders such as @types begin the same way.
    return path.startsWith('@') ? [reference, { ...reference, path: path.slice(1) }] : [reference];
  });
}

/** The file that a `file:` link names. `ls` and others put this machine's name in it. */
export function fileOfUrl(url: string): Pick<FileReference, 'path' | 'line' | 'column'> | undefined {
  try {
    const { protocol, pathname, hash } = new URL(url);
    if (protocol !== 'file:') return undefined;
    const written = decodeURIComponent(pathname);
    const at = /(:\d{1,9}){1,2}$/.exec(written);
    const [line, column] =
      (at?.[0] ?? hash).match(/\d{1,9}/g)?.map((digits) => Math.max(Number(digits), 1)) ?? [];
    return { path: written.slice(0, at?.index), line, column };
  } catch {
    return undefined;
  }
}
