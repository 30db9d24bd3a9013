// Builds dist/. Needs Rust's wasm32-unknown-unknown target, and the wasm-bindgen named in Cargo.toml.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import esbuild from "esbuild";

const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", 2, 2] });
const bindings = "target/bindings";

// No flag of the caller's applies, and no home directory ends up in the module.
process.env.CARGO_ENCODED_RUSTFLAGS = [
  "-Ctarget-feature=+simd128",
  "-Clink-arg=-zstack-size=65536",
  // Cold code is neither inlined nor unrolled, which saves 2 KiB and costs no speed.
  "-Cllvm-args=-inline-threshold=30",
  "-Cllvm-args=-unroll-threshold=60",
  ...[os.homedir(), path.resolve("..")].map((directory) => `--remap-path-prefix=${directory}=`),
].join("\x1f");
run("cargo", "build", "--release", "--locked", "--target=wasm32-unknown-unknown", "--target-dir=target");
run("wasm-bindgen", "--target=web", "--omit-default-module-path", `--out-dir=${bindings}`, "--out-name=core",
  "target/wasm32-unknown-unknown/release/hadoop_snappy_wasm.wasm");

fs.rmSync("dist", { recursive: true, force: true });
fs.mkdirSync("dist");
run("wasm-opt", "-Oz", "--converge", "--strip-producers", "--strip-target-features", `${bindings}/core_bg.wasm`, "-o", "dist/core_bg.wasm");
// One character a byte: base64 would hide the module's patterns from gzip, and cost a third more.
// The mask moves its commonest bytes to characters that need no escape.
const MASK = 0x35;
const text = fs.readFileSync("dist/core_bg.wasm").map((byte) => byte ^ MASK).toString("latin1");
fs.writeFileSync(`${bindings}/module.js`, `export default Uint8Array.from(${JSON.stringify(text)}, (char) => char.charCodeAt(0) ^ ${MASK});`);
fs.writeFileSync(`${bindings}/module.d.ts`, "declare const bytes: Uint8Array<ArrayBuffer>;\nexport default bytes;");

for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) fs.copyFileSync(`../${name}`, `dist/${name}`);

run("tsc");
fs.rmSync("dist/codec.d.ts");

// js/ and the bindings import each other as one directory, as tsconfig.json's rootDirs says.
fs.cpSync("js", `${bindings}/js`, { recursive: true });
for (const name of ["core.js", "module.js"]) fs.copyFileSync(`${bindings}/${name}`, `${bindings}/js/${name}`);
await esbuild.build({
  entryPoints: [`${bindings}/js/index.ts`, `${bindings}/js/workerd.ts`],
  external: ["./core_bg.wasm"],
  bundle: true,
  splitting: true,
  minify: true,
  charset: "utf8",
  format: "esm",
  target: "es2022",
  outdir: "dist",
});
