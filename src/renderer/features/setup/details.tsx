import type { ComponentType } from 'react';
import { AgentDeckOffer } from '../agent-deck/offer.tsx';

export { Checklist } from './checklist.tsx';

/** Shown under the checklist. Each draws nothing unless it has something to offer, such as an import. */
export const OFFERS: ComponentType[] = [AgentDeckOffer];
