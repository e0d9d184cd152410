#!/usr/bin/env bash
# Runs what `./dev package` wrote as its users would. What that needs is installed into build/toolchains.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
tools=$root/build/toolchains
jar=$(realpath -e build/maven/dyad/dyad/*/dyad-*[0-9].jar)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tools/package/conda_install.sh "$tools/java11" openjdk=11 gradle=8
java11=$tools/java11/lib/jvm
check_quickstart() { "$root/tests/check_example.sh" "$root/examples/java/Quickstart.java" "$@"; }

# Unpacks Debian's JVM for Arm with the libraries that it needs, and leaves this machine's packages alone.
install_arm_java() {
  local folder=$tools/arm-java
  [[ ! -f $folder/installed ]] || return 0
  echo "Installing a JVM for Arm into build/toolchains/arm-java"
  mkdir -p "$work/apt/lists/partial" "$folder"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$work/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$work/apt")
  "${apt[@]}" update
  (cd "$work/apt" && "${apt[@]}" download openjdk-17-jre-headless libc6 libgcc-s1 libstdc++6 zlib1g)
  for package in "$work"/apt/*.deb; do dpkg --extract "$package" "$folder"; done
  # The links to its settings are absolute, and must lead into the folder.
  find "$folder" -type l -lname '/*' -printf '%p %l\n' | while read -r link target; do ln -sfn "$folder$target" "$link"; done
  touch "$folder/installed"
}

# usage: check_command ARCH LAUNCHER...
# The calls cross into the library with a path, a stream and an exception.
check_command() {
  mkdir "$work/$1"
  tar -xzf build/dyad-*-linux-"$1".tar.gz -C "$work/$1" --strip-components=1
  cmp "$jar" "$work/$1/share/java/dyad.jar"
  local dyad=("${@:2}" "$work/$1/bin/dyad")
  "${dyad[@]}" run Pow 2 10 -o "$work/$1/z.npy"
  test "$("${dyad[@]}" run Divide "$work/$1/z.npy" 0.5)" = 2048
  (cd "$work/$1" && python3 -m zipfile -c z.npz z.npy)
  test "$("${dyad[@]}" eval 'μ + 1' "μ=$work/$1/z.npz")" = 1025
  grep -q 'No such file' <<<"$("${dyad[@]}" run Add "$work/absent.npy" 1 2>&1)"
}

echo "The command, on glibc 2.28"
tools/package/conda_install.sh "$tools/gcc8" libstdcxx-ng=8.5 libgcc-ng=8.5
old=$tools/x86_64/x86_64-conda-linux-gnu/sysroot
check_command x86_64 "$old/lib64/ld-linux-x86-64.so.2" --library-path "$tools/gcc8/lib:$old/lib64:$work/x86_64/lib"
arm=$tools/aarch64/aarch64-conda-linux-gnu
arm_runtime=$(dirname "$("$tools/aarch64/bin/aarch64-conda-linux-gnu-g++" -print-file-name=libstdc++.so.6)")
check_command aarch64 qemu-aarch64 -L "$arm/sysroot" -E LD_LIBRARY_PATH="$arm_runtime"

echo "The wheel, on glibc 2.28"
"$tools/python/bin/python" -m pip install --quiet --no-index --target "$work/site" build/dyad-*.whl
PYTHONPATH=$work/site "$old/lib64/ld-linux-x86-64.so.2" --library-path "$tools/gcc8/lib:$old/lib64" --inhibit-rpath '' \
  "$tools/python/bin/python" -c 'import dyad; assert (1 / dyad.asarray(b"\2\4") ** 2).tolist() == [0.25, 0.0625]'

echo "The jar on Arm, and the bits of every op there"
install_arm_java
"$java11/bin/javac" -Xlint:all -Werror -cp "$jar" -d "$work/classes" examples/java/Quickstart.java tools/package/Digests.java
arm_java=(qemu-aarch64 -L "$tools/arm-java" "$tools"/arm-java/usr/lib/jvm/java-17-openjdk-arm64/bin/java -XX:+UseSerialGC)
check_quickstart "${arm_java[@]}" -cp "$jar:$work/classes" Quickstart
"$java11/bin/java" -cp "$jar:$work/classes" Digests >"$work/digests"
"${arm_java[@]}" -cp "$jar:$work/classes" Digests | diff "$work/digests" -
echo "$(grep -cv refused "$work/digests") pairs of an op and a type agree"

echo "A Maven project that relocates Dyad, and a Gradle project, on Java 11"
cp -r examples/java "$work/examples"
repository=file://$root/build/maven
# Maven itself stays on the usual JDK, which has the certificates of any mirror.
rm -rf "$tools/m2/dyad" # Maven would keep an earlier jar of the same version.
mvn --batch-mode --quiet --file "$work/examples/maven/pom.xml" -Dmaven.repo.local="$tools/m2" \
  -Ddyad.repository="$repository" package
check_quickstart "$java11/bin/java" -jar "$work/examples/maven/target/quickstart-1.jar"
JAVA_HOME=$java11 check_quickstart "$tools/java11/bin/gradle" --quiet --no-daemon --offline --gradle-user-home "$work/gradle" \
  --project-dir "$work/examples/gradle" -PdyadRepository="$repository" run

echo "A DL4J project that adds dyad-nd4j, on Java 11"
mvn --batch-mode --quiet --file "$work/examples/nd4j/pom.xml" -Dmaven.repo.local="$tools/m2" -Ddyad.repository="$repository" \
  -Dmdep.outputFile="$work/nd4j.classpath" org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath
"$java11/bin/java" -cp "$(<"$work/nd4j.classpath")" examples/java/nd4j/Train.java 10 | grep '^DyadNativeExecutioner'

newest=$(grep -H ^JAVA_VERSION= /usr/lib/jvm/*/release | sort --version-sort -t '"' -k 2 | tail -n 1)
for jdk in "$java11" "${newest%/release:*}"; do
  echo "The tests, on $jdk"
  mvn --batch-mode --quiet --file java/pom.xml --projects core -Ddyad.output="$work/tests" -Djvm="$jdk/bin/java" \
    -Ddyad.native="$root/build/package/native" verify
done
