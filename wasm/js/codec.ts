// Checks arguments, and feeds the module a bounded piece at a time, since its memory never shrinks.

import * as core from "./core.js";
import type { Bytes, DecodeStreamOptions, EncodeOptions, Format, Input } from "./types.js";

/** In the order of the crate's `Format::ALL`. */
export const FORMATS: Format[] = ["hadoop", "framed", "xerial", "orc", "raw"];

export type Codec = core.Decoder | core.Encoder;

const PUSH_LENGTH = 256 << 10;

/** The module would take a string or an array for zeros. */
export function toBytes(input: Input): Uint8Array {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  // `instanceof` would refuse one from another realm, such as a frame or a test runner's sandbox.
  if (input?.[Symbol.toStringTag] === "ArrayBuffer") return new Uint8Array(input);
  throw new TypeError("expected a Uint8Array");
}

export function indexIn<T>(choices: readonly T[], choice: T): number {
  const index = choices.indexOf(choice);
  if (index < 0) throw new TypeError(`expected one of ${choices.join(", ")}, not ${choice}`);
  return index;
}

/** `new CompressionStream("gzip")` suggests a bare name, which would pass for no options at all. */
export function toOptions<T extends object>(options: T): T {
  if (typeof options === "string") throw new TypeError(`expected options, such as { format: "${options}" }`);
  return options;
}

function toSize(size: number | undefined, name: string): number | undefined {
  if (size !== undefined && size !== size >>> 0) throw new RangeError(`${name} must be a whole number under 2 ** 32`);
  return size;
}

export function newDecoder(options: DecodeStreamOptions): Codec {
  const { format, windowLimit } = toOptions(options);
  return new core.Decoder(format === undefined ? format : indexIn(FORMATS, format), toSize(windowLimit, "windowLimit"));
}

export function newEncoder(options: EncodeOptions): Codec {
  const { format = "hadoop", level = "fast", chunkLength } = toOptions(options);
  return new core.Encoder(indexIn(FORMATS, format), indexIn(["fast", "dense"], level) > 0, toSize(chunkLength, "chunkLength"));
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
