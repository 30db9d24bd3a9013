// A `TransformStream` must hand over all that a written chunk yields at once, which may be 21 times
// the chunk. These streams make pieces only as they are read.

import { type Codec, newDecoder, newEncoder, pieces } from "./codec.js";
import type { Bytes, DecodeStreamOptions, EncodeOptions, Input } from "./types.js";

/** A write or a close that is waiting for its output to be read. */
interface Job {
  pieces: Iterator<Bytes, void>;
  ahead?: Bytes | void;
  isLast: boolean;
  resolve(): void;
  reject(reason: unknown): void;
}

class CodecStream implements ReadableWritablePair<Bytes, Input> {
  readonly readable: ReadableStream<Bytes>;
  readonly writable: WritableStream<Input>;

  /** @internal */
  constructor(codec: Codec, closesAtOnce: boolean) {
    let output: ReadableStreamDefaultController<Bytes>;
    let input: WritableStreamDefaultController;
    let job: Job | undefined;
    let isWanted = false;
    let isOver = false;
    let failure: unknown;

    const fail = (reason: unknown) => {
      if (isOver) return;
      [isOver, failure] = [true, reason];
      output.error(reason);
      job?.reject(reason);
      job = undefined;
      // Not at once: an abort may be in the middle of erroring this side itself.
      queueMicrotask(() => input.error(reason));
      // After a trap the object counts as still in use, and cannot be freed.
      if (!(reason instanceof WebAssembly.RuntimeError)) codec.free();
    };

    // It stays one piece ahead of the reader, so that a write ends as its last piece is read.
    const advance = () => {
      while (job) {
        try {
          job.ahead ??= job.pieces.next().value;
        } catch (error) {
          return fail(error);
        }
        const piece = job.ahead;
        if (!piece) {
          if ((isOver = job.isLast)) {
            codec.free();
            output.close();
          }
          job = void job.resolve();
        } else if (isWanted || (job.isLast && closesAtOnce)) {
          [isWanted, job.ahead] = [false, undefined];
          output.enqueue(piece);
        } else return;
      }
    };

    const submit = (chunk: Input, isLast: boolean) =>
      new Promise<void>((resolve, reject) => {
        if (isOver) return reject(failure);
        job = { pieces: pieces(codec, chunk, isLast), isLast, resolve, reject };
        advance();
      });

    this.readable = new ReadableStream<Bytes>(
      {
        start: (controller) => void (output = controller),
        pull() {
          isWanted = true;
          advance();
        },
        cancel: fail,
      },
      { highWaterMark: 0 },
    );
    this.writable = new WritableStream<Input>({
      start(controller) {
        input = controller;
        // The `abort` hook would wait for a write in flight, which waits for a reader.
        controller.signal.onabort = () => fail(controller.signal.reason);
      },
      write: (chunk) => submit(chunk, false),
      close: () => submit(new Uint8Array(), true),
    });
  }
}

/** Decodes for `pipeThrough`, in pieces of at most 256 KiB. Good bytes come before an error. */
export class DecodeStream extends CodecStream {
  constructor(options: DecodeStreamOptions = {}) {
    // An error would discard pieces in the queue, so even the last ones wait to be read.
    super(newDecoder(options), false);
  }
}

/** Encodes for `pipeThrough`, in pieces of at most 256 KiB. */
export class EncodeStream extends CodecStream {
  constructor(options: EncodeOptions = {}) {
    super(newEncoder(options), true);
  }
}
