import path from 'node:path';

/** The folder that holds Vigil's package.json. */
export const packageRoot: string = path.resolve(import.meta.dirname, '..');
