import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { KeymapBanner } from '../commands/keymap-banner.tsx';
import { runCommand } from '../commands/run.ts';
import { Banner } from './banner.tsx';
import { useWorkspace } from './store.ts';

export function ProblemBanners(): ReactNode {
  const problems = useWorkspace((state) => state.problems);
  return (
    <>
      {problems.map(({ source, message }) => (
        <Banner key={message} source={source} message={message}>
          {source === 'config' && (
            <Button onClick={() => runCommand('app.configFile')}>Open config.toml</Button>
          )}
        </Banner>
      ))}
      <KeymapBanner />
    </>
  );
}
