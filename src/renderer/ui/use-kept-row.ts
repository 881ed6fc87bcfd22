import { defaultRangeExtractor, type Range } from '@tanstack/react-virtual';
import { useCallback } from 'react';

/** A virtual list's `rangeExtractor` that keeps one row in the page wherever the list is scrolled. */
export function useKeptRow(index: number): (range: Range) => number[] {
  return useCallback(
    (range) => [...new Set([...defaultRangeExtractor(range), Math.max(index, 0)])].sort((a, b) => a - b),
    [index],
  );
}
