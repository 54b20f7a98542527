import { beforeAll, expect } from 'vitest';
import { confinementStatus } from '#base/confinement/index.ts';
import { useInstance, type TestInstance } from '#testing/instance.ts';

/** An instance for other people's programs, which must not start where they could reach the network. */
export function useConfinedInstance(): TestInstance {
  beforeAll(async () => expect(await confinementStatus()).toEqual({ available: true }));
  return useInstance();
}
