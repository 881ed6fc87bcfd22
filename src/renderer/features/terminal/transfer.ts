import { IMAGE_TOO_LARGE, IMAGE_TYPES, MAX_IMAGE_BYTES } from '../../../shared/pasted-image.ts';
import { desktop } from '../../bridge.ts';
import { quotePath } from './quote-path.ts';

async function pathOf(file: File): Promise<string> {
  const path = window.muster.pathForFile(file);
  if (path) return path;
  if (!IMAGE_TYPES.some((type) => type === file.type))
    throw new Error(
      `${file.name} is neither on disk nor a PNG, JPEG, GIF or WebP image. Save it, and drop the file.`,
    );
  if (file.size > MAX_IMAGE_BYTES) throw new Error(IMAGE_TOO_LARGE);
  return desktop('saveImage', { bytes: new Uint8Array(await file.arrayBuffer()), type: file.type });
}

/** What to type for a paste or a drop: its text, or the paths of its files. */
export async function textOf(transfer: DataTransfer): Promise<string> {
  const [text, files] = [transfer.getData('text/plain'), [...transfer.files]];
  // Spreadsheets and word processors copy a picture of the text along with it.
  if (files.length === 0 || (text && !files.some((file) => window.muster.pathForFile(file)))) return text;
  return (await Promise.all(files.map(pathOf))).map((path) => `${quotePath(path)} `).join('');
}

/** The window's own drags, of sessions and groups, are for the pane around the terminal. */
export function canBeTyped({ types }: DataTransfer): boolean {
  return types.includes('Files') || types.includes('text/plain');
}
