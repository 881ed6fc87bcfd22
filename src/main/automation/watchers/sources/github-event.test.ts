import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeGithubEvent } from './github-event.ts';

const pull = { number: 3, title: 'Add login', body: null, state: 'closed' };

test.each([
  [
    'pull_request',
    { action: 'closed', pull_request: { ...pull, merged: true } },
    'pull_request.closed o/r #3 Add login (merged)',
    '',
  ],
  [
    'pull_request_review',
    { action: 'submitted', pull_request: pull, review: { state: 'approved', body: 'Good' } },
    'pull_request_review.submitted o/r #3 Add login (approved)',
    'Good',
  ],
  [
    'issue_comment',
    { action: 'created', issue: { ...pull, body: 'Old' }, comment: { body: 'New' } },
    'issue_comment.created o/r #3 Add login',
    'New',
  ],
  [
    'workflow_run',
    { action: 'completed', workflow_run: { name: 'CI', head_branch: 'main', conclusion: 'failure' } },
    'workflow_run.completed o/r CI on main (failure)',
    '',
  ],
  [
    'release',
    { action: 'published', release: { tag_name: 'v1', name: null, body: 'Notes' } },
    'release.published o/r v1',
    'Notes',
  ],
  ['push', { ref: 'refs/heads/old', deleted: true, commits: [] }, 'push o/r old deleted', ''],
  ['star', { action: 'created' }, 'star.created o/r', ''],
])('describes %s', (kind, payload, subject, body) => {
  expect(describeGithubEvent(kind, { ...payload, repository: { full_name: 'o/r' } })).toMatchObject({
    subject,
    body,
  });
});

test('takes any object, whatever its fields hold', () => {
  const payload = fc.dictionary(
    fc.constantFrom('issue', 'commits', 'sender', 'ref', 'review', 'pusher'),
    fc.jsonValue(),
  );
  fc.assert(
    fc.property(
      fc.constantFrom('push', 'issues'),
      payload,
      (kind, sent) => !!describeGithubEvent(kind, sent)?.sender,
    ),
    { seed: 1 },
  );
});
