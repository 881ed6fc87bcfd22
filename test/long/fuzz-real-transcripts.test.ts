import { describe, expect, test } from 'vitest';
import { sharedSubject } from '../agents/real-agent.ts';
import { PROFILES } from '../conformance/profiles/index.ts';
import { fuzzTranscript, MARK, sampleIn } from '../fuzz/transcript-checks.ts';
import { httpError, say, shellUnasked, think } from '../rig/mock-model/index.ts';

describe.for(PROFILES)('what the real $label wrote', async (profile) => {
  const agent = await sharedSubject(profile);
  let sample;

  test('holds a prompt, a command, a reply and an error', async () => {
    await agent.start();
    await agent.until('idle');
    await agent.prompt(`find the ${MARK}`, [think('Hm'), shellUnasked('echo 日本語'), say('Found')]);
    await agent.until('finished');
    await agent.prompt('provoke an error', [httpError(400)]);
    await agent.until('failed');
    await agent.muster('stop');
    await agent.sandbox.json('shutdown');
    sample = await sampleIn(agent.sandbox.home, profile.agent);
    expect(JSON.stringify(sample.records)).toMatch(
      /plum.*日本語.*Found.*provoke|provoke.*plum.*日本語.*Found/,
    );
  });

  fuzzTranscript(() => sample, 6);
});
