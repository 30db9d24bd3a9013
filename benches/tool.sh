#!/usr/bin/env bash
# Times whole runs of `hsnap` beside snzip on a Hadoop file of over 200 MB, and reports the peak
# memory on that file and on a stream ten times as long. Needs snzip, hyperfine and GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build -q --release --features cli
PATH=$PWD/target/release:$PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

mkdir "$work/inputs"
HADOOP_SNAPPY_DUMP=$work/inputs cargo bench -q --bench speed
cd "$work"
for _ in {1..14}; do cat inputs/*; done >plain
snzip -t hadoop-snappy -c plain >file.snappy
hsnap cat file.snappy | cmp - plain
hsnap compress -c plain | snzip -dc -t hadoop-snappy | cmp - plain
wc -c plain file.snappy | head -n 2

race() { hyperfine --shell none --warmup 1 --runs 10 --style basic "$@" | grep -E '^Benchmark|Time|times|ran$'; }
race 'snzip -dc -t hadoop-snappy file.snappy' 'hsnap cat -T 1 file.snappy' 'hsnap cat -T 2 file.snappy'
race 'snzip -c -t hadoop-snappy plain' 'hsnap compress -c -T 1 plain' 'hsnap compress -c -T 2 plain'

for times in 1 10; do
    for job in 'cat file.snappy' 'compress plain'; do
        for _ in $(seq $times); do cat "${job#* }"; done |
            env time -f "${job% *} on two threads, $times times the file: %M KiB" hsnap "${job% *}" -T 2 >/dev/null
    done
done
