// Cloudflare Workers refuse to compile bytes, and import a module that is already compiled.

import { initSync } from "./core.js";
// @ts-expect-error: TypeScript does not know what a .wasm file exports there.
import module from "./core_bg.wasm";

initSync({ module });

export * from "./api.js";
