import type { Strategy } from '../api/types.ts';

export const kindLabels: Readonly<Record<Strategy['kind'], string>> = {
  'built-in': 'Built-in',
  'plug-in': 'Plug-in',
  external: 'Posts over HTTP',
};

export const byName = (name: string): { params: { path: { name: string } } } => ({
  params: { path: { name } },
});
