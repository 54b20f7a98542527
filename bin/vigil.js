#!/usr/bin/env node
// Everything in this folder is plain JavaScript, because it starts on Node 20 with nothing installed.
import { getReady } from './get-ready.js';

await getReady({ ui: process.argv[2] === 'start' });
await import('../apps/control/main.ts');
