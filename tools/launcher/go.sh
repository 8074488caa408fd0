# shellcheck shell=bash
# Fetches the pinned Go SDK and Go modules, and checks them.

: "${pins:?}" "${cache:?}"

# While a vendored folder is filled, modules go there.
go_modules=$cache/go
if is_filling_vendor; then
  go_modules=$GOMODCACHE
fi

# Runs go with our module cache, away from any go.mod or go.work.
cached_go() {
  (cd / && GOMODCACHE=$go_modules GOFLAGS=-modcacherw GOWORK=off "${go_program:-go}" "$@")
}

# check_go_hash MODULE@VERSION FOUND_HASH H1_HASH
check_go_hash() {
  [[ $2 == "$3" ]] ||
    die "Go module $1 has hash $2, not the pinned $3. Delete $go_modules and check GOPROXY."
}

# check_go_module MODULE@VERSION H1_HASH
check_go_module() {
  check_go_hash "$1" "$(<"$go_modules/cache/download/${1%@*}/@v/${1#*@}.ziphash")" "$2"
}

# fetch_go_module MODULE@VERSION H1_HASH DESTINATION
fetch_go_module() {
  cached_go mod download "$1" || die "could not download $1. Check 'go env GOPROXY' and run again."
  check_go_module "$1" "$2"
  mkdir -p "$3"
  cp -R "$go_modules/$1/." "$3"
  chmod -R u+w "$3"
  # Module zips drop the run bit.
  find "$3" -name '*.sh' -exec chmod +x {} +
}

# Prints the h1 hash of the files below a folder, as Go computes it for a module's zip.
hash_like_go() {
  local digest
  digest=$(cd "$1" && find . -type f -printf '%P\0' | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
  # shellcheck disable=SC2001 # Older bash cannot refer to the match.
  echo "h1:$(printf '%b' "$(sed 's/../\\x&/g' <<<"${digest%% *}")" | base64)"
}

# unpack_go_sdk MODULE@VERSION H1_HASH: for a host with no go, or with no checksum database in reach.
unpack_go_sdk() {
  local proxy=${GOPROXY:-} work
  goroot=$cache/go-sdk/$1
  [[ -d $goroot ]] && return
  [[ $proxy == *://* ]] ||
    die "'go' is not on PATH. Install Go 1.21 or later (go.dev/doc/install), or set GOPROXY to a Go module proxy."
  need curl "Install the curl package."
  need unzip "Install the unzip package."
  mkdir -p "$(dirname "$goroot")"
  work=$(mktemp -d "$cache/go-sdk/partial-XXXXXX")
  curl --fail --silent --show-error --location --retry 2 --output "$work/zip" "${proxy%%[,|]*}/${1%@*}/@v/${1#*@}.zip" ||
    die "could not download $1. Check GOPROXY and run again."
  unzip -q "$work/zip" -d "$work/files"
  check_go_hash "$1" "$(hash_like_go "$work/files")" "$2"
  chmod -R +x "$work/files/$1"/{bin,pkg/tool}
  mv -T "$work/files/$1" "$goroot"
  rm -rf "$work"
}

# Sets $go_version and $goroot.
fetch_go_sdk() {
  local hash module
  read -r go_version hash < <(pin_rows "$pins/go.tsv")
  module=golang.org/toolchain@v0.0.1-go$go_version.linux-amd64
  if ! is_filling_vendor && { [[ -n ${RULES_ROCM_VENDOR:-} ]] || ! command -v go >/dev/null; }; then
    unpack_go_sdk "$module" "$hash"
    go_program=$goroot/bin/go
    return
  fi
  # A host that has this very version would download nothing.
  if is_filling_vendor; then
    need go "Install Go 1.21 or later (go.dev/doc/install)."
    cached_go mod download "$module" || die "could not download $module. Check 'go env GOPROXY' and run again."
  fi
  goroot=$(GOTOOLCHAIN=go$go_version cached_go env GOROOT) ||
    die "could not download Go $go_version. Check 'go env GOPROXY' and run again."
  [[ $(head -n 1 "$goroot/VERSION") == "go$go_version" ]] ||
    die "the go on PATH cannot switch to Go $go_version. Install Go 1.21 or later."
  if [[ $goroot == "$go_modules"/* ]]; then
    check_go_module "$module" "$hash"
  fi
}
