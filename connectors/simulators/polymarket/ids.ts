import { createHash } from 'node:crypto';

/** Ids are hashes of what they name, so that one seed always gives the same ones. */
export function hexOf(...labels: readonly (string | number)[]): string {
  return createHash('sha256').update(labels.join('/')).digest('hex');
}

export function uuidOf(...labels: readonly (string | number)[]): string {
  return hexOf(...labels).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** Gamma's ids are short numbers in strings. */
export function numberOf(...labels: readonly (string | number)[]): string {
  return String(parseInt(hexOf(...labels).slice(0, 7), 16));
}
