import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Banner } from '../workspace/banner.tsx';
import { useKeymap } from './bindings.ts';
import { runCommand } from './run.ts';

/** Tells of keys in config.toml that clash or name no command. */
export function KeymapBanner(): ReactNode {
  const message = useKeymap(({ problems }) => problems.join('\n'));
  return (
    message && (
      <Banner key={message} source="keys" message={`In config.toml: ${message}`}>
        <Button onClick={() => runCommand('app.keys')}>Change keys</Button>
      </Banner>
    )
  );
}
