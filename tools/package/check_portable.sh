#!/usr/bin/env bash
# usage: check_portable.sh PACKAGE...
# Fails unless every binary in these archives, jars and wheels would load on RHEL 8 with no CUDA driver.
set -euo pipefail
declare -A newest=([GLIBC]=2.28 [GLIBCXX]=3.4.25 [CXXABI]=1.3.11 [GCC]=7.0.0)
allowed='^(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|dyad)|ld-linux-[-a-z0-9]+)\.so\.[0-9]+$'
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints a line for each thing that the binary needs and an old system may lack.
find_faults() {
  readelf --wide --version-info "$1" | grep -oP 'Name: \K(GLIBC|GLIBCXX|CXXABI|GCC)_\S+' | sort -u |
    while IFS=_ read -r library version; do
      printf '%s\n' "$version" "${newest[$library]}" | sort --version-sort --check=quiet || echo "${library}_$version"
    done
  readelf --wide --dynamic "$1" | grep -oP 'NEEDED.*\[\K[^]]+' | grep -vE "$allowed" || true
  # shellcheck disable=SC2016 # The loader expands it.
  readelf --wide --dynamic "$1" | grep -oP 'R(UN)?PATH.*\[\K[^]]+' | tr : '\n' | grep -v '^$ORIGIN' || true
}

status=0
for package; do
  folder=$(mktemp -d -p "$work")
  if [[ $package == *.tar.gz ]]; then tar -xzf "$package" -C "$folder"; else python3 -m zipfile -e "$package" "$folder"; fi
  count=0
  while read -r file; do
    cmp --silent --bytes=4 "$file" <(printf '\177ELF') || continue
    count=$((count + 1))
    faults=$(find_faults "$file" | xargs)
    [[ -z $faults ]] || { echo "$package: ${file#"$folder"/} needs $faults" && status=1; }
  done < <(find "$folder" -type f)
  echo "$package: $(stat -c %s "$package") bytes, $count binaries"
  ((count > 0)) || status=1
done
exit $status
