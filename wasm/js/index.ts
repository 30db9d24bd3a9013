// The module comes as text, so that no bundler needs a setting and no caller needs to wait.

import { initSync } from "./core.js";
import module from "./module.js";

initSync({ module });

export * from "./api.js";
