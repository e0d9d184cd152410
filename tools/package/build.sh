#!/usr/bin/env bash
# usage: build.sh [CMAKE_OPTION...]
# Writes an archive for each architecture and the wheel into build/, and the Maven repository into build/maven.
set -euo pipefail
cd "$(dirname "$0")/../.."
architectures=(aarch64 x86_64)
build() { cmake --build "build/package/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:2}"; }

tools/package/install_sources.sh
# CUDA 12.8 is the first to know sm_120, and its code runs on every driver from 525 on. CUDA 13's would need 580.
[[ " $* " == *" -DDYAD_CUDA=OFF "* ]] || tools/package/conda_install.sh build/toolchains/cuda cuda-version=12.8 cuda-nvcc-impl cuda-cudart-static
# The jar in each archive holds both JNI libraries, so those come first.
for arch in "${architectures[@]}"; do
  tools/package/install_toolchain.sh "$arch"
  cmake --preset "package-$arch" "$@"
  # Without a working nvcc, CMake would only say so and go on.
  if [[ $arch == x86_64 && " $* " != *" -DDYAD_CUDA=OFF "* ]] && ! grep -q dyad_gpu_ "build/package/$arch/build.ninja"; then
    echo "nvcc does not work with this toolchain. To package without the GPU path, pass -DDYAD_CUDA=OFF." >&2
    exit 1
  fi
  build "$arch" dyad_jni dyad_cli
done
rm -rf build/maven build/dyad-*.whl build/dyad-*-linux-*.tar.gz
for arch in "${architectures[@]}"; do
  cmake "build/package/$arch" >/dev/null # It then sees the other architecture's library.
  build "$arch" dyad_jars
  cpack --config "build/package/$arch/CPackConfig.cmake" -B "build/package/$arch"
  mv "build/package/$arch"/dyad-*.tar.gz build
done
build x86_64 dyad_maven_repository

# One wheel serves CPython 3.12 and later. The check below is what entitles it to its tag.
tools/package/conda_install.sh build/toolchains/python python=3.12 pip wheel
python=build/toolchains/python/bin/python
tools/build_wheel.sh $python build/package/x86_64 --config-settings "cmake.args=--toolchain=$PWD/cmake/PortableToolchain.cmake"
$python -m wheel tags --remove --platform-tag manylinux_2_28_x86_64 build/package/x86_64/wheel/*.whl
mv build/package/x86_64/wheel/*.whl build
tools/package/check_portable.sh build/dyad-*.whl build/dyad-*-linux-*.tar.gz build/maven/dyad/dyad/*/dyad-*[0-9].jar
