#!/usr/bin/env bash
# usage: examples/java/spark/run.sh [DYAD_JAR]
# Runs Normalize.java on a cluster of two executor JVMs on this machine, over loopback only. It uses
# $SPARK_HOME, or else installs Apache's pyspark package (about 300 MB) into build/spark.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$here/../../../build
dyad_jar=$(realpath -e "${1:-$build/dyad.jar}")

if [[ -z ${SPARK_HOME:-} ]]; then
  SPARK_HOME=$build/spark/pyspark
  if [[ ! -d $SPARK_HOME ]]; then
    echo "Installing pyspark into build/spark"
    python3 -m pip install --quiet --no-deps --no-compile --target "$build/spark" pyspark==3.5.3
  fi
fi
scala_jars=("$SPARK_HOME"/jars/scala-library-*.jar)
scala_version=${scala_jars[0]##*-}
export SPARK_HOME SPARK_SCALA_VERSION=${scala_version%.*.jar} SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
# Spark's own jars name missing paths and hold annotation processors.
javac --release 11 -Xlint:all,-path -Werror -proc:none -cp "$dyad_jar:$SPARK_HOME/jars/*" -d classes \
  "$here/Normalize.java"
jar -cf job.jar -C classes .

if ! "$SPARK_HOME/bin/spark-submit" --master 'local-cluster[2,1,1024]' --jars "$dyad_jar" \
  --conf spark.ui.enabled=false --conf spark.scheduler.minRegisteredResourcesRatio=1 --conf spark.cores.max=2 \
  --class Normalize job.jar 2>spark.log; then
  tail -n 50 spark.log >&2
  exit 1
fi
