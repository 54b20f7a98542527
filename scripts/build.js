// Builds what the package ships. npm runs it before it packs, and when it installs from git.
import { fileURLToPath } from 'node:url';
import { getReady } from '../bin/get-ready.js';

// Under `npm install --global`, the npm that fetches the build tools would inherit that flag.
process.env.npm_config_global = 'false';
delete process.env.npm_config_prefix;
delete process.env.npm_config_dry_run;

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
await getReady({ ui: true, devTools: true });
const { build } = await import('tsdown');
await build({ logLevel: 'warn' });
