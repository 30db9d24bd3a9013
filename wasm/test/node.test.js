import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";

import esbuild from "esbuild";
import snappyjs from "snappyjs";

import { INSTALLED, PROJECT, TESTDATA, cases, realFiles } from "./fixtures.js";

// The module's memory is private, so the test catches it as the module starts.
let memory;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(target, args) {
    const instance = new target(...args);
    memory = instance.exports.memory;
    return instance;
  },
});
const { DecodeStream, EncodeStream, SnappyError, decode, detect, encode } = await import(`${PROJECT}/entry.js`);
const ours = memory;

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const same = (a, b) => assert(Buffer.compare(a, b) === 0);
const rows = decode(fs.readFileSync(`${TESTDATA}/hadoop/spark_csv.snappy`));

function inPieces(bytes, size) {
  return ReadableStream.from(
    Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => bytes.subarray(index * size, (index + 1) * size)),
  );
}

test("a cancelled, aborted or failed stream gives its memory back", async () => {
  const stream = encode(rows);
  const round = async (end) => {
    const { readable, writable } = new DecodeStream();
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    const writing = assert.rejects(writer.write(Buffer.concat([stream, Buffer.alloc(20, 0xff)])));
    await reader.read();
    await end(reader, writer);
    await writing;
  };
  const ends = [
    (reader) => reader.cancel("enough"),
    (reader, writer) => Promise.all([writer.abort("enough"), assert.rejects(reader.closed)]),
    (reader) => assert.rejects(async () => { for (;;) await reader.read(); }, SnappyError),
  ];
  for (const end of ends) await round(end);
  const before = ours.buffer.byteLength;
  for (let count = 0; count < 30; count++) for (const end of ends) await round(end);
  assert.equal(ours.buffer.byteLength, before);
});

test("real files decode, whole and as streams", async () => {
  for (const { name, format, bytes, options, sha256: expected } of realFiles) {
    assert.equal(sha256(decode(bytes, options)), expected, name);
    assert.equal(sha256(await buffer(inPieces(bytes, 3001).pipeThrough(new DecodeStream(options)))), expected, name);
    if (!options.format && bytes.length > 0) assert.equal(detect(bytes), format, name);
  }
});

test("cases give their listed result, whole and a byte at a time", async () => {
  for (const { name, format, bytes, expected } of cases) {
    for (const run of [async () => decode(bytes, { format }), () => buffer(inPieces(bytes, 1).pipeThrough(new DecodeStream({ format })))]) {
      if (expected.startsWith("ok:")) assert.equal(Buffer.from(await run()).toString("hex"), expected.slice(3), name);
      else await assert.rejects(run, expected === "Truncated" ? { kind: expected, offset: bytes.length } : SnappyError, name);
    }
  }
});

test("every format round-trips, and streams write the same bytes", async () => {
  for (const format of ["hadoop", "framed", "xerial", "orc", "raw"]) {
    for (const plain of [new Uint8Array(), rows, randomBytes(300_000)]) {
      const stream = encode(plain, { format });
      same(decode(stream, { format }), plain);
      same(await buffer(inPieces(plain, 70_001).pipeThrough(new EncodeStream({ format }))), stream);
    }
  }
  const dense = encode(rows, { format: "raw", level: "dense" });
  same(snappyjs.uncompress(dense), rows);
  assert(dense.length < encode(rows, { format: "raw" }).length);
  assert.equal(Buffer.from(encode(rows, { chunkLength: 4096 })).readUInt32BE(), 4096);
});

test("a result is the caller's own", () => {
  const first = decode(encode(Uint8Array.of(1, 2, 3)));
  decode(encode(Uint8Array.of(4, 5, 6)));
  assert.deepEqual([...first, first.buffer.byteLength], [1, 2, 3, 3]);
});

test("output is limited by default, and a large one leaves no large module behind", () => {
  const stream = Buffer.concat(Array(257).fill(encode(new Uint8Array(1 << 20))));
  assert.throws(() => decode(stream), { name: "SnappyError", kind: "OutputTooSmall", message: /maxOutputLength/ });
  assert.equal(decode(stream, { maxOutputLength: Infinity }).length, 257 << 20);
  assert(ours.buffer.byteLength < 64 << 20);
  assert.throws(() => decode(encode(rows), { maxOutputLength: rows.length - 1 }), { kind: "OutputTooSmall" });
  same(decode(encode(rows), { maxOutputLength: rows.length }), rows);
});

test("bad arguments and other files are refused", async () => {
  assert.throws(() => encode("text"), TypeError);
  assert.throws(() => decode(rows, { format: "zip" }), TypeError);
  for (const call of [() => encode(rows, "framed"), () => decode(encode(rows), "orc"), () => new EncodeStream("raw"), () => new DecodeStream("orc")]) {
    assert.throws(call, { name: "TypeError", message: /{ format: "/ });
  }
  assert.throws(() => decode(encode(rows), { maxOutputLength: NaN }), RangeError);
  assert.throws(() => encode(rows, { chunkLength: 2 ** 32 + 1 }), RangeError);
  assert.throws(() => encode(rows, { format: "framed", chunkLength: 65_537 }), { kind: "UnsupportedChunkLength" });
  assert.throws(() => detect(gzipSync("x")), { kind: "Unrecognized", message: /gzip -d/ });
  await assert.rejects(buffer(ReadableStream.from(["text"]).pipeThrough(new EncodeStream())), TypeError);
});

test("a stream makes bounded pieces, and only as they are read", async () => {
  const { readable, writable } = new DecodeStream();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  let isWritten = false;
  writer.write(encode(new Uint8Array(20 << 20), { format: "raw" })).then(() => (isWritten = true));
  writer.close();
  let length = 0;
  for (let piece; (piece = (await reader.read()).value); length += piece.length) {
    await setImmediate();
    assert(piece.length <= 256 << 10);
    assert.equal(isWritten, length + piece.length === 20 << 20);
  }
  assert.equal(length, 20 << 20);
});

test("an encoder closes with nobody reading, and a write after a cancel gets its reason", async () => {
  const { readable, writable } = new EncodeStream();
  const writer = writable.getWriter();
  await writer.write(runInNewContext("new ArrayBuffer(3)"));
  await writer.close();
  same(decode(await buffer(readable)), new Uint8Array(3));

  const cancelled = new EncodeStream();
  await setImmediate();
  cancelled.readable.cancel("enough");
  await assert.rejects(cancelled.writable.getWriter().write(rows), (reason) => reason === "enough");
});

test("a stream's window has a limit that its error names", async () => {
  const read = (windowLimit) => buffer(inPieces(encode(rows), 9999).pipeThrough(new DecodeStream({ windowLimit })));
  await assert.rejects(read(4096), { kind: "WindowTooSmall", message: /windowLimit must be \d+ or more/ });
  same(await read(65_536), rows);
});

test("good bytes come before a stream's error", async () => {
  let length = 0;
  const read = async () => {
    for await (const piece of inPieces(encode(rows).subarray(0, 200_000), 1e6).pipeThrough(new DecodeStream())) length += piece.length;
  };
  await assert.rejects(read, { kind: "Truncated", offset: 200_000, message: "at byte 200000: the input is truncated" });
  assert(length > 400_000);
});

test("what a runtime loads is at most 25 KiB gzipped", (t) => {
  const dist = fs.readdirSync(`${INSTALLED}/dist`);
  for (const own of [["index.js"], ["workerd.js", "core_bg.wasm"]]) {
    const loaded = [...own, ...dist.filter((name) => name.startsWith("chunk-"))];
    const size = loaded.reduce((sum, name) => sum + gzipSync(fs.readFileSync(`${INSTALLED}/dist/${name}`), { level: 9 }).length, 0);
    t.diagnostic(`${own[0]}: ${size} bytes`);
    assert(size <= 25 << 10);
  }
});

test("the types serve a TypeScript caller", () => {
  const caller = `
    import { DecodeStream, SnappyError, decode, encode, type Format } from "hadoop-snappy";
    const format: Format = "framed";
    const plain: Uint8Array = decode(encode(new Uint8Array(), { format }), { maxOutputLength: 1 });
    new Response(new Blob([]).stream().pipeThrough(new DecodeStream()));
    // @ts-expect-error
    decode(plain, { format: "zip" });
    export const offset = (error: SnappyError): number => error.offset;`;
  fs.writeFileSync(`${PROJECT}/caller.ts`, caller);
  execFileSync("tsc", ["--ignoreConfig", "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "caller.ts"], { cwd: PROJECT, stdio: "inherit" });
});

test("it runs in workerd, which compiles no bytes", async () => {
  const contents = `
    import { DecodeStream, decode, encode } from "hadoop-snappy";
    export default { async test() {
      const stream = encode(new TextEncoder().encode("hello"));
      const streamed = await new Response(new Blob([stream]).stream().pipeThrough(new DecodeStream())).text();
      if (streamed !== "hello" || decode(stream).length !== 5) throw new Error("wrong bytes");
    } };`;
  const outfile = `${PROJECT}/worker.js`;
  await esbuild.build({ stdin: { contents, resolveDir: PROJECT }, bundle: true, format: "esm", conditions: ["workerd"], external: ["*.wasm"], outfile });
  const config = `
    using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (compatibilityDate = "2025-01-01", modules = [
      (name = "worker.js", esModule = embed "worker.js"),
      (name = "core_bg.wasm", wasm = embed "node_modules/hadoop-snappy/dist/core_bg.wasm"),
    ]))]);`;
  fs.writeFileSync(`${PROJECT}/worker.capnp`, config);
  execFileSync("workerd", ["test", "worker.capnp"], { cwd: PROJECT, stdio: "pipe" });
});
