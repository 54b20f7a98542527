import { readdirSync } from 'node:fs';
import path from 'node:path';
import { packageRoot, packageWithDependencies } from '../package-root.ts';
import type { LocalCommand } from './local-command.ts';
import { isWithin, tracePath, type TracedPath } from './trace-path.ts';

// Of /etc, only what programs need in order to start: the rest holds the machine's own secrets.
const SYSTEM_PATHS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'],
  ...['alternatives', 'ld.so.cache', 'passwd', 'group', 'hosts', 'localtime'].map((name) => `/etc/${name}`),
];
// What finding a host and checking its certificate take. /etc/ssl as a whole would hold private keys.
const NETWORK_PATHS = [
  ...['resolv.conf', 'nsswitch.conf', 'services', 'ssl/certs', 'ssl/cert.pem'],
  ...['ca-certificates', 'pki/ca-trust', 'pki/tls/certs', 'pki/tls/cert.pem'],
].map((name) => `/etc/${name}`);
const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];
// Where people keep credentials in a checkout.
const PRIVATE_IN_PACKAGE = /^\.(env.*|git|npmrc)$/;

/** Of the paths on a command line, the ordinary files, and for a program from npm the packages installed with it. */
function namedPaths({ command, args }: LocalCommand): TracedPath[] {
  const files = traceAll([command, ...args.filter((arg) => path.isAbsolute(arg))]).filter(
    ({ kind }) => kind === 'file',
  );
  return files.flatMap((file) => {
    const packages = /^.*?\/node_modules(?=\/)/.exec(file.realPath)?.[0];
    return packages === undefined ? [file] : [file, { ...file, realPath: packages, kind: 'folder' as const }];
  });
}

/** The bubblewrap flags that build the file system a confined command sees. */
export function mountFlags(local: LocalCommand): string[] {
  const { workspace, hiddenPaths, network, writableFolders = [], readableFolders = [] } = local;
  const privateFiles = readdirSync(packageRoot)
    .filter((name) => PRIVATE_IN_PACKAGE.test(name))
    .map((name) => path.join(packageRoot, name));
  const hidden = outermost(traceAll([...hiddenPaths.map((file) => path.resolve(file)), ...privateFiles]));

  const writable = [...new Set([...(workspace === undefined ? [] : [workspace]), ...writableFolders])];
  // A link that an agent left in its workspace must not choose what its next run can read.
  const offLimits = [...KERNEL_FOLDERS, ...writable, ...hidden.map(({ realPath }) => realPath)];
  const wanted = [
    ...traceAll([...SYSTEM_PATHS, path.dirname(process.execPath), packageWithDependencies]),
    ...traceAll(network ? NETWORK_PATHS : []),
    ...namedPaths(local),
  ].filter(
    ({ realPath, links }) => ![realPath, ...links.map(({ at }) => at)].some((at) => isWithin(at, offLimits)),
  );

  const readable = outermost(wanted).map(({ realPath }) => realPath);
  const links = new Map(wanted.flatMap((traced) => traced.links).map(({ at, target }) => [at, target]));
  const masks = hidden.filter(({ realPath }) =>
    isWithin(realPath, [...readable, ...readableFolders, ...writable]),
  );
  // Outer folders first, so that the workspace shows through the mask of the folder that holds it.
  const layers = [
    ...writable.map((at) => ({ at, flags: ['--bind', at, at] })),
    ...readableFolders.map((at) => ({ at, flags: ['--ro-bind', at, at] })),
    ...masks.map(({ realPath: at, kind }) => ({
      at,
      flags: kind === 'folder' ? ['--tmpfs', at] : ['--ro-bind', '/dev/null', at],
    })),
  ].toSorted((left, right) => left.at.length - right.at.length);

  return [
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...readable.flatMap((file) => ['--ro-bind', file, file]),
    ...[...links].flatMap(([at, target]) => (isWithin(at, readable) ? [] : ['--symlink', target, at])),
    ...layers.flatMap(({ flags }) => flags),
    ...masks.flatMap(({ realPath, kind }) => (kind === 'folder' ? ['--remount-ro', realPath] : [])),
    ...['--remount-ro', '/', '--chdir', workspace ?? '/'],
  ];
}

function traceAll(paths: readonly string[]): TracedPath[] {
  return paths.flatMap((file) => tracePath(file) ?? []);
}

/** Leaves out repeats, and whatever lies inside another. */
function outermost(paths: readonly TracedPath[]): TracedPath[] {
  const kept: TracedPath[] = [];
  for (const traced of paths.toSorted((left, right) => left.realPath.length - right.realPath.length)) {
    if (!kept.some(({ realPath }) => isWithin(traced.realPath, [realPath]))) kept.push(traced);
  }
  return kept;
}
