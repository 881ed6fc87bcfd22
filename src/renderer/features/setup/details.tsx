import type { ComponentType } from 'react';

export { Checklist } from './checklist.tsx';

/** Shown under the checklist. Each draws nothing unless it has something to offer, such as an import. */
export const OFFERS: ComponentType[] = [];
