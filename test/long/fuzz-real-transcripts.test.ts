import { beforeAll, describe, expect } from 'vitest';
import { sharedSubject } from '../agents/real-agent.ts';
import { PROFILES } from '../conformance/profiles/index.ts';
import { fuzzTranscript, MARK, sampleIn } from '../fuzz/transcript-checks.ts';
import { httpError, say, shellUnasked, think } from '../rig/mock-model/index.ts';

describe.for(PROFILES)('what the real $label wrote', async (profile) => {
  const agent = await sharedSubject(profile);
  let sample;

  beforeAll(async () => {
    await agent.start();
    await agent.until('idle');
    await agent.prompt(`find the ${MARK}`, [think('Hm'), shellUnasked('echo 日本語'), say('Found')]);
    await agent.until('finished');
    await agent.prompt('provoke an error', [httpError(400)]);
    await agent.until('failed');
    await agent.muster('stop');
    expect((await agent.sandbox.muster(['shutdown'])).code).toBe(0);
    sample = await sampleIn(agent.sandbox.home, profile.agent);
  });

  fuzzTranscript(() => sample, 6);
});
