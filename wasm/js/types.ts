export type Format = "hadoop" | "framed" | "xerial" | "orc" | "raw";

export type Input = ArrayBufferView | ArrayBuffer;
export type Bytes = Uint8Array<ArrayBuffer>;

export interface DecodeStreamOptions {
  /** By default it is told by content, which works for all but `orc`. */
  format?: Format;
  /** The most history to keep; the default is 64 MiB. Too little gives the kind `WindowTooSmall`. */
  windowLimit?: number;
}

export interface DecodeOptions extends DecodeStreamOptions {
  /** Longer output is refused with the kind `OutputTooSmall`. The default is 256 MiB. */
  maxOutputLength?: number;
}

export interface EncodeOptions {
  /** The default is `hadoop`. A `raw` block is held in memory until its end. */
  format?: Format;
  /** `dense` is smaller and several times slower. The default is `fast`. */
  level?: "fast" | "dense";
  /** The most plaintext in a chunk, and so the window that a decoder needs. */
  chunkLength?: number;
}
