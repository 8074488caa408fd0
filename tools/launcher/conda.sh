# shellcheck shell=bash
# Installs an exact list of conda-forge packages, without the solver.

: "${root:?}" "${cache:?}"

# vendor_conda_packages CHANNEL PIN_FILE SCRATCH_FILE
vendor_conda_packages() {
  local path sha256
  add_to_vendor "$(command -v micromamba)" bin/micromamba
  while read -r path sha256; do
    [[ -e ${vendor:?}/conda/$path ]] && continue
    curl --fail --silent --show-error --location --retry 2 --output "$3" "$1/$path" || die "could not download $path. Run again."
    [[ $(sha256sum <"$3") == "$sha256 "* ]] || die "$1/$path does not have the pinned sha256. Run again."
    add_to_vendor "$3" "conda/$path"
    rm "$3"
  done < <(pin_rows "$2")
}

# install_conda_packages PIN_FILE FOLDER
install_conda_packages() {
  local channel path sha256 list=$2.txt offline=()
  channel=$(sh "$root/tools/mirrors/conda.sh")
  if is_filling_vendor; then
    vendor_conda_packages "$channel" "$1" "$2.download"
    channel=file://${vendor:?}/conda
  fi
  {
    echo @EXPLICIT
    while read -r path sha256; do
      echo "$channel/$path#$sha256"
    done < <(pin_rows "$1")
  } >"$list"
  # Otherwise it wants CA certificates even for a folder.
  if [[ $channel == file:* ]]; then
    offline=(--offline)
  fi
  micromamba create --quiet --yes "${offline[@]}" --root-prefix "$cache/micromamba" --prefix "$2" --file "$list" ||
    die "micromamba could not install the packages of $1." \
      "Run again, or set RULES_ROCM_CONDA_CHANNEL to a mirror of conda-forge."
  rm "$list"
}
