# shellcheck shell=bash
# Downloads pinned Debian packages, and checks them.

: "${root:?}"

# Debian's snapshot archive keeps the pinned modules as of this time.
readonly modules_snapshot=20261030T200801Z

# fetch_debian_folder POOL_PATH SHA256 FOLDER DESTINATION
fetch_debian_folder() {
  local deb=$4.deb mirror payload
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
  if is_filling_vendor; then
    add_to_vendor "$deb" "debian/$1"
  fi
  mkdir -p "$4"
  payload=$(sh "$root/rocm_toolchain/private/deb_payload.sh" "$deb")
  tar -xf "$payload" -C "$4" --no-same-owner --transform="s|^\./$3/||S" "./$3/"
  rm "$deb" "$payload"
}
