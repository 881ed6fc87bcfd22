/** Text as a terminal pastes it: lines end in CR, and nothing in it can close the paste's bracket or act as a key. */
export function pasteText(text: string): string {
  return text.replace(/\r?\n/g, '\r').replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, '');
}
