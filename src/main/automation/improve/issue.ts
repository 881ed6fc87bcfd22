import { version } from '../../../client/install.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Finding } from '../../../shared/improve.ts';
import { fenced } from '../../sharing/markdown.ts';
import type { DraftJob } from './manifest.ts';

export type Issue = Pick<DraftJob, 'title' | 'body'>;

/** Without the conversations' ids and times, which say nothing to a stranger. */
export function issueOf({ title, detail, sources, count }: Finding): Issue {
  const agents = [...new Set(sources.map(({ tool }) => tool))].join(', ');
  const body = [
    detail,
    `From a conductor's transcripts (${count} ${count === 1 ? 'place' : 'places'}):`,
    fenced(sources.map(({ quote }) => quote).join('\n')),
    `Muster ${version} on ${process.platform}, with ${agents}.`,
  ];
  return { title, body: body.join('\n\n') };
}

export function issueOfText(text: string): Issue {
  const [first = '', ...rest] = text.split(/\r?\n/);
  const [title, body] = [first.replace(/^(#+|Title:)\s*/, '').trim(), rest.join('\n').trim()];
  if (title && body) return { title, body };
  throw new MusterError('INVALID_INPUT', 'An issue needs a title on its first line, and a body below it.');
}
