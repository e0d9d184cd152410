#!/usr/bin/env bash
# Unpacks Debian's or Ubuntu's sources of libzip and utf8proc into build/toolchains/sources, unless they are there.
# The packaged command cannot depend on this machine's libraries, so cmake/PortableToolchain.cmake has them compiled in.
set -euo pipefail
folder=$(realpath -m "$(dirname "$0")/../../build/toolchains/sources")
[[ ! -f $folder/installed ]] || exit 0

echo "Unpacking the sources of libzip and utf8proc into build/toolchains/sources"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/parts" "$folder"
cd "$work"
# apt gets a copy of this machine's list of repositories, in which each serves sources instead of binaries.
shopt -s nullglob
for list in /etc/apt/*.list /etc/apt/sources.list.d/*.{list,sources}; do
  sed -E '/^deb-src /d; s/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"parts/${list##*/}"
done
apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/parts" -o Dir::State::Lists="$work/lists"
  -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
for name in libzip utf8proc; do
  "${apt[@]}" source --only-source "$name" >/dev/null
  rm -rf "${folder:?}/$name"
  mv "$name"-*/ "$folder/$name"
done
touch "$folder/installed"
