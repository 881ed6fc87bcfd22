import type { ReactNode } from 'react';
import { PageFrame } from '../pages/page-frame.tsx';
import { Welcome } from './welcome.tsx';

export function SetupPage(): ReactNode {
  return (
    <PageFrame title="Setup">
      <Welcome title="What is installed" />
    </PageFrame>
  );
}
