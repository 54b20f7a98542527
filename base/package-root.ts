import path from 'node:path';

/** The folder that holds Vigil's package.json. */
export const packageRoot: string = path.resolve(import.meta.dirname, '..');

/** Installed into a project, Vigil has its dependencies beside it rather than inside it. */
export const packageWithDependencies: string =
  /^.*?\/node_modules(?=\/)/.exec(packageRoot)?.[0] ?? packageRoot;
