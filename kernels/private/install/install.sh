#!/usr/bin/env bash
# Copies a flash_attention_library, its header and its pkg-config file under a prefix.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

if [[ $# != 2 || -z $2 || ! -f $1 || ! ${1##*/} =~ ^lib([[:alnum:]_][[:alnum:]_.+-]*)\.so$ ]]; then
  echo "usage: $0 LIBRARY PREFIX, where LIBRARY is a built libNAME.so" >&2
  exit 2
fi
name=${BASH_REMATCH[1]}
prefix=$(realpath --canonicalize-missing -- "$2")

# put MODE PATH: writes standard input there, whole or not at all.
put() {
  install -D --mode="$1" /dev/stdin "$prefix/$2.partial"
  mv "$prefix/$2.partial" "$prefix/$2"
}

put 755 "lib/lib$name.so" <"$1"
put 644 include/rocm_flash_attention.h <"$here/../../include/rocm_flash_attention.h"
sed "s/@NAME@/$name/" "$here/rocm_flash_attention.pc.in" |
  put 644 lib/pkgconfig/rocm_flash_attention.pc
