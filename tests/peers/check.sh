#!/usr/bin/env bash
# Usage: check.sh JARS
# The real Java readers read what `hsnap` writes. JARS is the `jars` directory of PyPI's pyspark.
# Outputs are compared, because Hadoop exits 0 on damage.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

jars=("$1"/{hadoop-client-*,snappy-java-*,slf4j-api-*,orc-*,aircompressor-*,hive-storage-api-*,zstd-jni-*}.jar)
CLASSPATH=$(IFS=: && echo "$work:${jars[*]}")
export CLASSPATH
javac -nowarn -d "$work" "$here"/*.java

for _ in 1 2 3; do hsnap cat "$here"/../../testdata/hadoop/spark_{csv,text}.snappy; done >"$work/text"
head -c 3000000 /dev/urandom >"$work/random"

count=0
check() {
    local format=$1 source=$2 size=$3 reader=(JavaReader "$1")
    shift 3
    [ "$format" != hadoop ] || reader=(HadoopCodec decode)
    head -c "$size" "$work/$source" >"$work/plain"
    if ! hsnap compress --format "$format" "$@" <"$work/plain" |
        java -XX:TieredStopAtLevel=1 "${reader[@]}" 2>"$work/log" | cmp - "$work/plain"; then
        cat "$work/log"
        echo "$format: $size bytes of $source did not come back ($*)"
        exit 1
    fi
    count=$((count + 1))
}

for entry in hadoop:218422 framed:65536 xerial:32768 orc:262144 raw:65536; do
    format=${entry%:*} block=${entry#*:}
    for source in text random; do
        for size in 0 1 $((block - 1)) "$block" $((block + 1)) $((2 * block)) 3000000; do
            check "$format" $source "$size"
        done
    done
    check "$format" text 3000000 --level dense
    check "$format" text 100000 --window 4K
done
echo "the Java readers read $count streams"
