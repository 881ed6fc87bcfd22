import { expect, test } from 'vitest';
import { isSecretArgument } from './mcp-secrets.ts';

const isSecret = (line: string) => line.split(' ').some(isSecretArgument);

test.each([
  '--api-key plain',
  '--access-token=plain',
  '-e GITHUB_TOKEN=plain',
  '--header Authorization:plain',
  '--config {"apiKey":"plain"}',
  'postgresql://me:plain@localhost/app',
  'https://x.invalid/mcp?exaApiKey=plain',
  'https://x.invalid/s/Zm9vYmFy1YmF6cXV4Zm9v/mcp',
  'https://x.invalid/3f2a9c1e-7b4d-4e8a-9c21-5d6f7a8b9c0d/sse',
  'sk-onlylettershere',
  '--token ${TOKEN:-plain}',
])('%s holds a secret', (line) => expect(isSecret(line)).toBe(true));

test.each([
  '-y @modelcontextprotocol/server-filesystem@2025.8.21 /home/me/code',
  'run -i --rm -e GITHUB_TOKEN example.invalid/github/github-mcp-server:v1.2',
  '--api-key ${API_KEY} --headless --no-auth --port 8080',
  '--header Authorization:${AUTH}',
  'postgresql://me:${PASSWORD}@localhost:5432/app',
  'https://x.invalid/mcp?project_ref=abcdefghijklmnopqrst&read_only=true',
  'https://auth.invalid:8443/mcp',
  '--from git+ssh://git@x.invalid/tools/mcp-server-s3',
])('%s holds none', (line) => expect(isSecret(line)).toBe(false));
