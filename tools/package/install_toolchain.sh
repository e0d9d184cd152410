#!/usr/bin/env bash
# usage: install_toolchain.sh x86_64|aarch64
# Installs the compiler of cmake/PortableToolchain.cmake from conda-forge into build/toolchains, unless it is there.
set -euo pipefail
arch=$1
folder=$(realpath -m "$(dirname "$0")/../../build/toolchains/$arch")
# The command links this zlib statically.
CONDA_SUBDIR=linux-${arch#x86_} "$(dirname "$0")/conda_install.sh" "$folder-zlib" zlib
[[ ! -f $folder/old-runtime/libstdc++.so ]] || exit 0

echo "Installing GCC with glibc 2.28 into build/toolchains/$arch"
case $arch in
x86_64) packages=(gxx_impl_linux-64=12 sysroot_linux-64=2.28) ;;
aarch64) packages=(gxx_impl_linux-aarch64=14 sysroot_linux-aarch64=2.28) ;;
*) echo "There is no toolchain for $arch" >&2 && exit 2 ;;
esac
"$(dirname "$0")/conda_install.sh" "$folder" "${packages[@]}"
triple=$arch-conda-linux-gnu
cxx=$folder/bin/$triple-g++
# These settings of conda's would give every binary a run path into this folder.
rm -f "$folder/lib/gcc/$triple"/*/specs

# C++20 needs parts of libstdc++ that GCC 8's lacks. A whole static copy would give a process two sets of exception
# counters and error categories. So, as in Red Hat's toolsets, the linker sees a libstdc++.so.6 that has only the old
# symbols, and takes the others from the static library. That stand-in has no code, and is never loaded.
mkdir -p "$folder/old-runtime"
cd "$folder/old-runtime"
readelf --wide --dyn-syms --sym-base=10 "$("$cxx" -print-file-name=libstdc++.so)" | awk '
  $7 != "UND" && split($8, name, "@@") == 2 {
    split(name[2], version, ".")
    if (version[3] > (name[2] ~ /^GLIBCXX/ ? 25 : 11)) next
    section = $4 == "FUNC" ? ".text" : $4 == "TLS" ? ".section .tbss" : ".data"
    printf "%s\n.balign 16\n.globl %s\n.type %s STT_%s\n.size %s, %d\n%s: .zero %d\n",
      section, name[1], name[1], $4, name[1], $3, name[1], $4 == "FUNC" ? 4 : $3 >"symbols.s"
    members[name[2]] = members[name[2]] name[1] "; "
  }
  END { for (each in members) print each " { " members[each] "};" >"symbols.map" }'
"$cxx" -shared -nostdlib symbols.s -Wl,--version-script=symbols.map,-soname,libstdc++.so.6,-z,noexecstack -o stand-in.so
echo "GROUP($PWD/stand-in.so $("$cxx" -print-file-name=libstdc++.a))" >libstdc++.so
