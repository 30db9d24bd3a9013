#!/usr/bin/env bash
# Usage: run.sh SECONDS [TARGET...]
# Fuzzes each target, or those named, on stable Rust. Needs cargo-fuzz. The crate has no `unsafe`,
# so a sanitizer would add nothing to the debug assertions.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=$1
shift
for target in ${*:-$(cargo fuzz list)}; do
    echo "fuzzing $target"
    cargo fuzz run --sanitizer none --debug-assertions -O "$target" -- \
        -max_total_time="$seconds" -timeout=60 -verbosity=0 -print_final_stats=1
done
