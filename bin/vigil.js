#!/usr/bin/env node
// Everything in this folder is plain JavaScript, because it starts on Node 20 with nothing installed.
import { getReady, isCheckout } from './get-ready.js';

await getReady({ ui: process.argv[2] === 'start' });
// A checkout runs its source, which a build beside it may lag behind.
await import(new URL(isCheckout ? '../apps/control/main.ts' : '../dist/main.js', import.meta.url).href);
