# shellcheck shell=bash
# Downloads pinned Debian packages and Go modules, and checks them.

: "${root:?}" "${pins:?}" "${cache:?}"

# Debian's snapshot archive keeps the pinned modules as of this time.
readonly modules_snapshot=20261030T200801Z

# fetch_debian_folder POOL_PATH SHA256 FOLDER DESTINATION
fetch_debian_folder() {
  local deb=$4.deb mirror
  need curl "Install the curl package."
  need xz "Install the xz-utils (or xz) package."
  for mirror in $(sh "$root/tools/mirrors/debian.sh" "$modules_snapshot"); do
    curl --fail --silent --show-error --location --retry 2 --output "$deb" "$mirror/$1" && break
    rm -f "$deb"
  done
  [[ -e $deb ]] ||
    die "could not download $1. Run again, or set RULES_ROCM_DEBIAN_MIRROR to a mirror that has it."
  [[ $(sha256sum <"$deb") == "$2 "* ]] ||
    die "$mirror/$1 does not have the pinned sha256 $2." \
      "Run again, or set RULES_ROCM_DEBIAN_MIRROR to another mirror."
  mkdir -p "$4"
  extract_deb_payload "$deb" "$deb.tar.xz"
  tar -xJf "$deb.tar.xz" -C "$4" --no-same-owner --transform="s|^\./$3/||S" "./$3/"
  rm "$deb" "$deb.tar.xz"
}

# A .deb is an ar archive whose third member is the payload. Few hosts without a compiler have ar.
extract_deb_payload() {
  local offset=8 size
  for _ in debian-binary control; do
    size=$(dd if="$1" bs=1 skip=$((offset + 48)) count=10 status=none)
    offset=$((offset + 60 + size + size % 2))
  done
  size=$(dd if="$1" bs=1 skip=$((offset + 48)) count=10 status=none)
  dd if="$1" of="$2" iflag=skip_bytes,count_bytes skip=$((offset + 60)) count=$((size)) status=none
}

# Runs the host's go with our module cache, away from any go.mod or go.work.
cached_go() {
  (cd / && GOMODCACHE=$cache/go GOFLAGS=-modcacherw GOWORK=off go "$@")
}

# check_go_module MODULE@VERSION H1_HASH
check_go_module() {
  local got
  got=$(<"$cache/go/cache/download/${1%@*}/@v/${1#*@}.ziphash")
  [[ $got == "$2" ]] ||
    die "Go module $1 has hash $got, not the pinned $2. Delete $cache/go and check 'go env GOPROXY'."
}

# fetch_go_module MODULE@VERSION H1_HASH DESTINATION
fetch_go_module() {
  cached_go mod download "$1" || die "could not download $1. Check 'go env GOPROXY' and run again."
  check_go_module "$1" "$2"
  mkdir -p "$3"
  cp -R "$cache/go/$1/." "$3"
  chmod -R u+w "$3"
  # Module zips drop the run bit.
  find "$3" -name '*.sh' -exec chmod +x {} +
}

# Sets $go_version and $goroot.
fetch_go_sdk() {
  local hash
  read -r go_version hash < <(pin_rows "$pins/go.tsv")
  goroot=$(GOTOOLCHAIN=go$go_version cached_go env GOROOT) ||
    die "could not download Go $go_version. Check 'go env GOPROXY' and run again."
  [[ $(head -n 1 "$goroot/VERSION") == "go$go_version" ]] ||
    die "the go on PATH cannot switch to Go $go_version. Install Go 1.21 or later."
  # A host that has this very version downloads nothing.
  if [[ $goroot == "$cache"/* ]]; then
    check_go_module "${goroot#"$cache/go/"}" "$hash"
  fi
}
