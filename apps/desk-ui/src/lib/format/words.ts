import { quantity } from './numbers.ts';

/** A code as a label: `timed_out` is `Timed out`. */
export function labelOf(code: string): string {
  const words = code.replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const counted = (count: number, noun: string): string =>
  `${quantity(count)} ${noun}${count === 1 ? '' : 's'}`;
