/** A fault in the data, or a limit that it passes. */
export class SnappyError extends Error {
  override name = "SnappyError";
  /** The cause, such as `Truncated`, `BadChecksum`, `Unrecognized` or `OutputTooSmall`. */
  readonly kind: string;
  /** Where the fault starts in the input. For `Truncated`, where the input ends. */
  readonly offset: number;
  /** For `OutputTooSmall` and `WindowTooSmall`, a size that the limit must at least reach. */
  readonly needed: number | undefined;

  constructor(message: string, kind: string, offset: number, needed?: number) {
    if (kind === "WindowTooSmall") message += `: windowLimit must be ${needed} or more`;
    super(offset ? `at byte ${offset}: ${message}` : message);
    this.kind = kind;
    this.offset = offset;
    this.needed = needed;
  }
}
