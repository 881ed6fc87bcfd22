import { appendFile, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { app, clipboard, dialog, shell } from 'electron';
import { z } from 'zod';
import type { HomePaths } from '../../client/home.ts';
import type { DesktopOperations } from '../../shared/bridge.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { IMAGE_TOO_LARGE, IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../shared/pasted-image.ts';
import { savePastedImage } from './pasted-images.ts';
import { setStartAtLogin, startsAtLogin } from './login-item.ts';
import type { MainWindow } from './window.ts';

interface Context {
  window: MainWindow;
  paths: HomePaths;
}

type Handler<Result> = (input: unknown, context: Context) => Result | Promise<Result>;

function operation<Input, Result>(
  schema: z.ZodType<Input>,
  run: (input: Input, context: Context) => Result | Promise<Result>,
): Handler<Result> {
  return (input, context) => {
    const parsed = schema.safeParse(input);
    if (parsed.success) return run(parsed.data, context);
    throw new MusterError('INVALID_INPUT', parsed.error.issues.map(({ message }) => message).join(' '));
  };
}

const nothing = z.object({});
const menuEntry = z.object({
  id: z.string(),
  label: z.string(),
  menu: z.enum(['File', 'View', 'Session', 'Window', 'Help']),
  accelerator: z.string().optional(),
});
const link = z.url({
  protocol: /^(https?|mailto)$/,
  error: 'Muster opens only http, https and mailto links.',
});
const image = z.object({
  bytes: z.instanceof(Uint8Array).refine(({ length }) => length <= MAX_IMAGE_BYTES, IMAGE_TOO_LARGE),
  type: z.enum(IMAGE_TYPES),
});

const fileToSave = z.object({ name: z.string(), extension: z.string() });

async function pickSaveFile(
  { name, extension }: z.output<typeof fileToSave>,
  { window }: Context,
): Promise<string | null> {
  const { filePath } = await dialog.showSaveDialog(window.native, {
    defaultPath: name,
    filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return filePath || null;
}

const operations: { [Name in keyof DesktopOperations]: Handler<ReturnType<DesktopOperations[Name]>> } = {
  ready: operation(z.object({ menu: z.array(menuEntry) }), ({ menu }, { window }) =>
    window.pageIsReady(menu),
  ),

  focusSession: operation(z.object({ sessionId: z.string().nullable() }), ({ sessionId }, { window }) =>
    window.focusSession(sessionId),
  ),

  pickFolder: operation(z.object({ defaultPath: z.string().optional() }), async (input, { window }) => {
    const { filePaths } = await dialog.showOpenDialog(window.native, {
      title: 'Choose a folder',
      defaultPath: (input.defaultPath || '~').replace(/^~(?=\/|$)/, () => app.getPath('home')),
      properties: ['openDirectory', 'createDirectory'],
    });
    return filePaths[0] ?? null;
  }),

  pickFile: operation(z.object({ title: z.string(), extension: z.string() }), async (input, { window }) => {
    const { filePaths } = await dialog.showOpenDialog(window.native, {
      title: input.title,
      filters: [{ name: input.extension.toUpperCase(), extensions: [input.extension] }],
      properties: ['openFile'],
    });
    return filePaths[0] ?? null;
  }),

  pickSaveFile: operation(fileToSave, pickSaveFile),

  saveText: operation(fileToSave.extend({ text: z.string() }), async (input, context) => {
    const path = await pickSaveFile(input, context);
    if (path) await writeFile(path, input.text, { mode: 0o600 });
    return path;
  }),

  startAtLogin: operation(z.object({ set: z.boolean().optional() }), ({ set }, { paths }) => {
    if (set !== undefined) setStartAtLogin(paths, set);
    return startsAtLogin(paths);
  }),

  openLink: operation(z.object({ url: link }), ({ url }) => shell.openExternal(new URL(url).href)),

  openConfig: operation(nothing, async (_input, { paths }) => {
    await appendFile(paths.config, '', { mode: 0o600 });
    // Not `openPath`, whose promise never settles on Linux.
    await shell.openExternal(pathToFileURL(paths.config).href).catch((error: unknown) => {
      const message = `Cannot open ${paths.config} (${messageOf(error)}). Open it in your editor.`;
      throw new MusterError('INVALID_OPERATION', message);
    });
  }),

  readClipboard: operation(nothing, () => clipboard.readText()),
  paste: operation(nothing, (_input, { window }) => window.native.webContents.paste()),
  saveImage: operation(image, ({ bytes, type }, { paths }) => savePastedImage(paths, bytes, type)),
  writeClipboard: operation(z.object({ text: z.string() }), ({ text }) => clipboard.writeText(text)),
  quit: operation(nothing, () => app.quit()),
};

export function runOperation(name: string, input: unknown, context: Context): unknown {
  if (!Object.hasOwn(operations, name)) {
    throw new MusterError('INVALID_INPUT', `The desktop has no operation named "${name}".`);
  }
  return operations[name as keyof DesktopOperations](input, context);
}
