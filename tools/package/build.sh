#!/usr/bin/env bash
# usage: build.sh [CMAKE_OPTION...]
# Writes an archive for each architecture into build/, and the Maven repository into build/maven.
set -euo pipefail
cd "$(dirname "$0")/../.."
architectures=(x86_64 aarch64)
build() { cmake --build "build/package/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}"; }

# The jar in each archive holds both JNI libraries, so those come first.
for arch in "${architectures[@]}"; do
  tools/package/install_toolchain.sh "$arch"
  cmake --preset "package-$arch" "$@"
  build "$arch" dyad_jni dyad_cli
done
rm -rf build/maven build/dyad-*-linux-*.tar.gz
for arch in "${architectures[@]}"; do
  cmake "build/package/$arch" >/dev/null # It then sees the other architecture's library.
  build "$arch" dyad_jars
  cpack --config "build/package/$arch/CPackConfig.cmake" -B "build/package/$arch"
  mv "build/package/$arch"/dyad-*.tar.gz build
done
build x86_64 dyad_maven_repository
tools/package/check_portable.sh build/dyad-*-linux-*.tar.gz build/maven/dyad/dyad/*/dyad-*[0-9].jar
