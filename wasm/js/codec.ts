// Checks arguments, and feeds the module a bounded piece at a time, since its memory never shrinks.

import * as core from "./core.js";

/** In the order of the crate's `Format::ALL`. */
export const FORMATS = ["hadoop", "framed", "xerial", "orc", "raw"] as const;
export type Format = (typeof FORMATS)[number];

export type Input = ArrayBufferView | ArrayBuffer;
export type Bytes = Uint8Array<ArrayBuffer>;

export interface DecodeStreamOptions {
  /** By default it is told by content, which works for all but `orc`. */
  format?: Format;
}

export interface EncodeOptions {
  /** The default is `hadoop`. A `raw` block is held in memory until its end. */
  format?: Format;
  /** `dense` is smaller and several times slower. The default is `fast`. */
  level?: "fast" | "dense";
  /** The most plaintext in a chunk, and so the window that a decoder needs. */
  chunkLength?: number;
}

export type Codec = core.Decoder | core.Encoder;

const PUSH_LENGTH = 256 << 10;

/** The module would take a string or an array for zeros. */
export function toBytes(input: Input): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  throw new TypeError("expected a Uint8Array");
}

export function indexIn<T>(choices: readonly T[], choice: T): number {
  const index = choices.indexOf(choice);
  if (index < 0) throw new TypeError(`expected one of ${choices.join(", ")}, not ${choice}`);
  return index;
}

export function newDecoder({ format }: DecodeStreamOptions): Codec {
  return new core.Decoder(format === undefined ? format : indexIn(FORMATS, format));
}

export function newEncoder({ format = "hadoop", level = "fast", chunkLength }: EncodeOptions): Codec {
  if (chunkLength !== undefined && chunkLength !== chunkLength >>> 0) {
    throw new RangeError("chunkLength must be a whole number under 2 ** 32");
  }
  return new core.Encoder(indexIn(FORMATS, format), indexIn(["fast", "dense"], level) > 0, chunkLength);
}

/** Passes `input` through `codec`, only as far as the pieces are taken. */
export function* pieces(codec: Codec, input: Input, isLast: boolean): Generator<Bytes, void> {
  let rest = toBytes(input);
  do {
    codec.push(rest.subarray(0, PUSH_LENGTH), isLast && rest.length <= PUSH_LENGTH);
    rest = rest.subarray(PUSH_LENGTH);
    for (let piece; (piece = codec.pull()); ) yield piece;
  } while (rest.length > 0);
}
