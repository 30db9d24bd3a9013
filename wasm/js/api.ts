import { type Codec, FORMATS, indexIn, newDecoder, newEncoder, pieces, toBytes, toOptions } from "./codec.js";
import * as core from "./core.js";
import { SnappyError } from "./error.js";
import type { Bytes, DecodeOptions, EncodeOptions, Format, Input } from "./types.js";

export { DecodeStream, EncodeStream } from "./streams.js";
export { SnappyError };
export type { DecodeOptions, DecodeStreamOptions, EncodeOptions, Format } from "./types.js";

/** The crate's `Format::DETECT_LEN`. */
const DETECT_LENGTH = 4096;
/** Up to this size, input and output are held whole in the module's memory, which is fastest. */
const WHOLE_LENGTH = 32 << 20;

let workspace: core.Workspace | undefined;

/**
 * Tells the format from all of an input, or from its first 4096 bytes or more.
 * @throws {SnappyError} of the kind `Unrecognized`, saying what else the input appears to be.
 */
export function detect(bytes: Input): Format {
  return FORMATS[core.detect(toBytes(bytes).subarray(0, DETECT_LENGTH))]!;
}

/**
 * Decodes a whole stream.
 * @throws {SnappyError} for the first fault in it.
 */
export function decode(bytes: Input, options: DecodeOptions = {}): Bytes {
  const { format = detect(bytes), maxOutputLength = 256 << 20 } = toOptions(options);
  if (!(maxOutputLength >= 0)) throw new RangeError("maxOutputLength must be 0 or more");
  const [input, limit] = [toBytes(bytes), Math.min(maxOutputLength, WHOLE_LENGTH)];
  workspace ??= new core.Workspace();
  const whole = input.length <= WHOLE_LENGTH && workspace.decode(indexIn(FORMATS, format), input, limit);
  return whole || join(newDecoder({ ...options, format }), input, maxOutputLength);
}

/** Encodes a whole stream. */
export function encode(bytes: Input, options: EncodeOptions = {}): Bytes {
  return join(newEncoder(options), bytes, Infinity);
}

function join(codec: Codec, input: Input, limit: number): Bytes {
  const parts = [];
  let length = 0;
  try {
    for (const piece of pieces(codec, input, true)) {
      parts.push(piece);
      length += piece.length;
      if (length > limit) throw new SnappyError(`the output is over maxOutputLength, ${limit}`, "OutputTooSmall", 0, length);
    }
  } finally {
    codec.free();
  }
  const whole = new Uint8Array(length);
  for (const piece of parts.reverse()) whole.set(piece, (length -= piece.length));
  return whole;
}
