"""Reads one large .snappy file as many Spark tasks, and compares with Spark's own single task.

Usage: python spark_splits.py FILE PARTS

`hsnap` must be on the path of the driver and of every worker, and FILE at the same path on all.
"""

import io
import os
import subprocess
import sys

from pyspark.sql import SparkSession


def read_in_parts(spark, path, parts):
    """Like spark.read.text(path), with a task for each part."""
    # Only the driver hops over the headers. Each split tells its worker where to start.
    command = ["hsnap", "split", "--parts", str(parts), "--", path]
    splits = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()

    def rows(split):
        command = ["hsnap", "cat", "--threads", "1", "--split", split, "--", path]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as tool:
            # As in Spark, a line ends in \n, \r\n or \r, and only the file may start with a BOM.
            encoding = "utf-8-sig" if split == splits[0] else "utf-8"
            for line in io.TextIOWrapper(tool.stdout, encoding=encoding, errors="replace"):
                yield (line.removesuffix("\n"),)
        # A damaged part must fail its task, and not pass for a short one.
        if tool.returncode != 0:
            raise subprocess.CalledProcessError(tool.returncode, command)

    return spark.sparkContext.parallelize(splits, len(splits)).flatMap(rows).toDF("value string")


def main():
    path, parts = os.path.abspath(sys.argv[1]), int(sys.argv[2])
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master("local[*]").config("spark.ui.enabled", False)
    spark = builder.config("spark.ui.showConsoleProgress", False).getOrCreate()

    ours, theirs = read_in_parts(spark, path, parts), spark.read.text(path)
    extra, missing = ours.exceptAll(theirs).count(), theirs.exceptAll(ours).count()
    print(
        f"{ours.count()} rows in {ours.rdd.getNumPartitions()} tasks, against Spark's "
        f"{theirs.rdd.getNumPartitions()}: {extra} extra, {missing} missing"
    )
    sys.exit(1 if extra or missing else 0)


if __name__ == "__main__":
    main()
