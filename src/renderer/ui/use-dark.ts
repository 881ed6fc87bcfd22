import { create } from 'zustand';

const query = matchMedia('(prefers-color-scheme: dark)');

export const useDark = create<boolean>(() => query.matches);

query.addEventListener('change', () => useDark.setState(query.matches, true));
