/** A code as a label: `timed_out` is `Timed out`. */
export function labelOf(code: string): string {
  const words = code.replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
