/** Holds a folder `electron-VERSION` for each Electron that was fetched. */
export function electronCache(): string;
/** The checkout's own Electron, or else the first of these folders'. */
export function electronIn(root: string, cachedFolders: string[]): string | undefined;
