import type { components } from '../api/schema.d.ts';
import type { Workspace } from '../company/workspace.ts';
import type { Tone } from '../ui/tone.ts';

export type Feed = components['schemas']['Feed'];

export const mayChooseFeeds = ({ company }: Workspace): boolean =>
  company.level === 'owner' || company.level === 'quant';

export function healthOf({ waiting, problem, readAt }: Feed): { label: string; tone: Tone } {
  if (waiting) return { label: 'Not read', tone: 'neutral' };
  if (problem) return { label: 'Failing', tone: 'bad' };
  return readAt ? { label: 'Healthy', tone: 'good' } : { label: 'Not read yet', tone: 'neutral' };
}
