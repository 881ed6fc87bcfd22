import { create } from 'zustand';

/** Whether agent-deck's data was found and has never been imported. */
export const useDeckOffer = create<boolean>(() => false);
