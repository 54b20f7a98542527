import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';

const LIFELINE_FD = 3;

// The shell becomes the command, and leaves behind a watcher. When our end of the lifeline closes, as it does
// however we die, the watcher kills the command's descendants and then its whole process group. In its first
// moment the watcher is itself one of those descendants.
const GUARD_SCRIPT = `exec 4<&- 5<&- 6<&- 7<&-
end_tree() {
  [ "$1" = "$watcher" ] && return
  kill -s STOP "$1"
  for list in /proc/"$1"/task/*/children; do
    children=; read -r children <"$list"
    for child in $children; do end_tree "$child"; done
  done
  kill -s KILL "$1"
}
watch() {
  read -r watcher _ </proc/self/stat
  read -r _ <&3
  end_tree $$
  kill -s KILL 0
}
( trap '' HUP INT TERM; watch >/dev/null 2>&1 & )
exec "$@" 3<&-`;

interface Exit {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface ProcessTree {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the command has ended and what it left running is killed. Output may still be unread. */
  readonly exited: Promise<Exit>;
  readonly kill: () => void;
}

/** The arguments of `/bin/sh` that run a command under the guard. It needs a session of its own. */
export function guardArguments(command: string, args: readonly string[]): string[] {
  return ['-c', GUARD_SCRIPT, 'vigil-guard', command, ...args];
}

/** One of the child's extra pipes. */
export function pipeAt(child: ChildProcess, descriptor: number): Socket {
  const pipe = child.stdio[descriptor];
  assert.ok(pipe instanceof Socket, `descriptor ${descriptor} is a pipe`);
  // The far end vanishing is what these pipes are for.
  return pipe.on('error', () => {});
}

export function closeOf(pipe: Socket): Promise<void> {
  return new Promise((resolve) => pipe.once('close', () => resolve()).resume());
}

/** Watches a child that was just spawned with `guardArguments`, `detached` and a pipe as its lifeline. */
export function superviseTree(child: ChildProcess): ProcessTree {
  const { stdin, stdout, stderr } = child;
  assert.ok(stdin && stdout && stderr, 'the child was spawned with pipes');
  // A command need not read its input.
  stdin.on('error', () => {});

  const lifeline = pipeAt(child, LIFELINE_FD);
  const kill = (): void => void lifeline.end();
  const exit = new Promise<Exit>((resolve) => {
    child.once('exit', (code, signal) => {
      kill();
      resolve({ code, signal });
    });
  });
  // A command that killed its watcher does not get to run on unwatched.
  const watcherGone = closeOf(lifeline).then(() => killGroup(child));
  return { stdin, stdout, stderr, kill, exited: watcherGone.then(() => exit) };
}

export function killGroup(leader: ChildProcess): void {
  // Once the leader is gone, its pid may be given to a stranger.
  if (leader.pid === undefined || leader.exitCode !== null || leader.signalCode !== null) return;
  try {
    process.kill(-leader.pid, 'SIGKILL');
  } catch {
    // macOS refuses to signal a group that holds only zombies.
  }
}
