// Usage: node bench.js DIRECTORY
// Times the built package beside hysnappy and snappyjs on each file of a directory, then streams
// 5 GB and reports the memory that it took.

import assert from "node:assert";
import fs from "node:fs";
import path from "node:path";

import { snappyUncompressor } from "hysnappy";
import snappyjs from "snappyjs";

import { DecodeStream, decode, encode } from "./dist/index.js";

const ROUNDS = 25;
const HADOOP_BLOCK = 218_422;
const directory = process.argv[2];
const snappyUncompress = snappyUncompressor();

/** The best time of each job, taking turns. */
function race(jobs, check) {
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    jobs.forEach((job, index) => {
      const start = performance.now();
      const output = job();
      best[index] = Math.min(best[index], performance.now() - start);
      if (round === 0) check(output);
    });
  }
  return best;
}

function inFrames(plain) {
  const parts = [];
  for (let start = 0; start < plain.length; start += HADOOP_BLOCK) {
    const chunk = plain.slice(start, start + HADOOP_BLOCK);
    const [header, block] = [Buffer.alloc(8), snappyjs.compress(chunk)];
    header.writeUInt32BE(chunk.length, 0);
    header.writeUInt32BE(block.length, 4);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

const rows = fs.readdirSync(directory).map((name) => {
  const plain = new Uint8Array(fs.readFileSync(path.join(directory, name)));
  // The peers read only raw blocks. Theirs is the encoder, so that ours flatters nobody.
  const block = snappyjs.compress(plain);
  const hadoop = inFrames(plain);
  const isPlain = (output) => assert(Buffer.compare(output, plain) === 0);
  const [raw, framed, hy, js] = race(
    [() => decode(block), () => decode(hadoop), () => snappyUncompress(block, plain.length), () => snappyjs.uncompress(block)],
    isPlain,
  );
  const [ours, theirs] = race([() => encode(plain), () => snappyjs.compress(plain)], (output) => isPlain(decode(output)));
  return [name, plain.length / raw / 1e3, hy / raw, js / raw, hy / framed, js / framed, theirs / ours];
});
const mean = (column) => Math.exp(rows.reduce((sum, row) => sum + Math.log(row[column]), 0) / rows.length);
console.log("| | raw, MB/s | times hysnappy | times snappyjs | Hadoop, times hysnappy | times snappyjs | encode, times snappyjs |");
console.log(`|---|${"--:|".repeat(6)}`);
for (const [name, speed, ...ratios] of [...rows, ["**mean**", ...[1, 2, 3, 4, 5, 6].map(mean)]]) {
  console.log(`| ${name} | ${speed.toFixed(0)} | ${ratios.map((ratio) => ratio.toFixed(2)).join(" | ")} |`);
}

const piece = encode(fs.readFileSync(path.join(directory, rows[0][0])));
for (const total of [5e8, 5e9]) {
  let [length, peak] = [0, 0];
  const source = new ReadableStream({ pull: (out) => (length < total ? out.enqueue(piece) : out.close()) });
  for await (const bytes of source.pipeThrough(new DecodeStream())) {
    length += bytes.length;
    peak = Math.max(peak, process.memoryUsage.rss());
  }
  console.log(`streamed ${(length / 1e9).toFixed(1)} GB in a process of at most ${peak >> 20} MiB`);
}
