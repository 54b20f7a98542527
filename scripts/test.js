// `npm test -- ARGS`: `vitest run ARGS`, once the checkout is installed and built.
import { getReady } from '../bin/get-ready.js';

await getReady({ ui: true, devTools: true });
process.env.NODE_ENV = 'test';
process.argv.splice(2, 0, 'run');
await import(new URL('../node_modules/vitest/vitest.mjs', import.meta.url).href);
