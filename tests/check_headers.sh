#!/usr/bin/env bash
# usage: check_headers.sh CXX
# dyad.hpp compiles beside other libraries' names, and the commonest mistakes get a short message that says what to do.
set -euo pipefail
root=$(dirname "$0")/..
compile() { printf '%b\n' "$@" | "$cxx" -std=gnu++20 -fsyntax-only -I"$root/include" -xc++ - 2>&1; }
cxx=$1
dyad='#include <dyad/dyad.hpp>'

system=$(printf '#include <%s.h>\\n' arpa/inet complex elf fcntl math netdb signal sys/ioctl sys/mman sys/param \
  sys/sysmacros syslog termios unistd)
x11='#define None 0L\n#define Bool int\n#define True 1\n#define False 0\n#define Status int\n#define Success 0'
openblas='#define OPENBLAS_CONFIG_H\ntypedef unsigned short bfloat16;'
use='Bool none = None; auto z = dyad::Array<dyad::bfloat16>::of({1}) < dyad::float16(2);'
compile "$system" "$x11" "$openblas" "$dyad" '#include <dyad/format.h>' "$use"
compile "$dyad" 'struct float16; struct bfloat16;'
legacy='#include <loops/pairwise_transform.h>\n#include <ops/ops.h>'
compile "$openblas" "$legacy" 'float16 two(2);'
compile '#define DYAD_NO_GLOBAL_NAMES' "$legacy" 'struct float16; struct bfloat16;'

# usage: refused ADVICE STATEMENT
refused() {
  said=$(compile "$dyad" "void f(dyad::Array<float> a, std::vector<float> v) { $2 }") && exit 1
  grep "$1" <<<"$said"
  (($(grep -c error: <<<"$said") == 1))
}
refused 'write dyad::View' 'dyad::pow(v, 2);'
refused 'write dyad::View' 'a += v;'
refused 'write dyad::View' 'dyad::add(a, a, v);'
refused 'cannot capture an array' 'dyad::fuse<float>([&](auto x) { return x * a; });'
