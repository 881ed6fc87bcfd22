/** An OSC 7501 report, such as `state=blocked:kind=permission:msg=BASE64`. */
export interface ProgramStatus {
  state: string;
  kind?: string;
  /** Names a part of the program that reports on its own. */
  id?: string;
  message?: string;
}

export function parseProgramStatus(payload: string): ProgramStatus | undefined {
  const fields = new Map(
    [...payload.matchAll(/(?<![^:=])([^:=]+)=([^:]*)/g)].map(([, key, value]) => [key, value]),
  );
  const [state, encoded] = [fields.get('state'), fields.get('msg')];
  if (!state) return undefined;
  const message = encoded ? Buffer.from(encoded, 'base64').toString() : undefined;
  return { state, kind: fields.get('kind'), id: fields.get('id'), message };
}
