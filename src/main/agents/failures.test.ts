import { expect, test } from 'vitest';
import { failureOf } from './failures.ts';

test.each([
  ['Not logged in · Please run /login', 'sign-in'],
  ['Missing environment variable: `OPENAI_API_KEY`.', 'sign-in'],
  ['No API key found for openai.', 'sign-in'],
  ['You have reached your usage limit.', 'usage-limit'],
  ['Missing required parameter: input.', 'api'],
])('the cause of "%s" is %s', (message, kind) => {
  expect(failureOf(message).kind).toBe(kind);
});
