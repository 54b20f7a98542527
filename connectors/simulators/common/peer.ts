import type { WebSocket } from 'ws';
import type { Faults, Occasion } from './faults.ts';

/** Decides which faults can strike a frame. An `answer` to a command is spared all but a stall under way. */
export type FrameKind = 'answer' | 'book' | 'fill' | 'data';

const unreadBytesMax = 16 * 2 ** 20;
const heldFillMsMax = 500;

/** One client's socket, with the faults of a stream. */
export class Peer {
  readonly socket: WebSocket;
  readonly #faults: Faults;
  readonly #occasion: Occasion;
  #stalled = false;
  #heldFill: { text: string; timer: NodeJS.Timeout } | undefined;

  constructor(socket: WebSocket, faults: Faults, path: string) {
    this.socket = socket;
    this.#faults = faults;
    this.#occasion = { path };
    // A broken frame from the client closes its socket, and that is all it should do.
    socket.on('error', () => socket.terminate());
    socket.on('close', () => clearTimeout(this.#heldFill?.timer));
  }

  /** A stalled socket stays open and never carries another frame of `send`. */
  get stalled(): boolean {
    return this.#stalled;
  }

  onText(listener: (text: string) => void): void {
    this.socket.on('message', (data: Buffer) => listener(data.toString()));
  }

  onClose(listener: () => void): void {
    this.socket.on('close', listener);
  }

  /** A string goes as it is, anything else as JSON. */
  send(frame: unknown, kind: FrameKind = 'answer'): void {
    const text = typeof frame === 'string' ? frame : JSON.stringify(frame);
    if (this.#stalled) return;
    if (kind === 'answer') return this.#write(text);
    this.#stalled = this.#faults.strikes('stall', this.#occasion);
    if (kind === 'book' && this.#faults.strikes('gap', this.#occasion)) return;
    if (this.#faults.strikes('malformedFrame', this.#occasion))
      return this.#write(text.slice(0, text.length >> 1));
    if (kind === 'fill') return this.#sendFill(text);
    this.#write(text);
  }

  #sendFill(text: string): void {
    if (!this.#heldFill && this.#faults.strikes('reorderedFills', this.#occasion)) {
      this.#heldFill = { text, timer: setTimeout(() => this.#releaseFill(), heldFillMsMax) };
      return;
    }
    this.#write(text);
    if (this.#faults.strikes('repeatedFill', this.#occasion)) this.#write(text);
    this.#releaseFill();
  }

  #releaseFill(): void {
    if (!this.#heldFill) return;
    clearTimeout(this.#heldFill.timer);
    this.#write(this.#heldFill.text);
    this.#heldFill = undefined;
  }

  #write(text: string): void {
    if (this.#stalled || this.socket.readyState !== this.socket.OPEN) return;
    if (this.socket.bufferedAmount > unreadBytesMax) this.socket.terminate();
    else this.socket.send(text);
  }
}
