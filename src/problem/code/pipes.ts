import { execFileSync } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';

/** Real pipes for a child's output. Node's own are sockets, with which Linux refuses `echo > /dev/stderr`. */
export class Pipes {
  readonly #folder: string;
  readonly #free: string[] = [];
  #count = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** The caller closes `writer` once the child has it. */
  open(): { readonly reader: Socket; readonly writer: number } {
    const path = this.#free.pop() ?? this.#make();
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    // Only a pipe that has ended is sure to have no writer left.
    reader.once('end', () => this.#free.push(path));
    return { reader, writer };
  }

  #make(): string {
    const path = join(this.#folder, `pipe-${this.#count++}`);
    execFileSync('/bin/sh', ['-c', 'command -p mkfifo "$0"', path]);
    return path;
  }
}
