# shellcheck shell=bash
# Installs an exact list of conda-forge packages, without the solver.

: "${root:?}" "${cache:?}"

# install_conda_packages PIN_FILE FOLDER
install_conda_packages() {
  local channel path sha256 list=$2.txt
  channel=$(sh "$root/tools/mirrors/conda.sh")
  {
    echo @EXPLICIT
    while read -r path sha256; do
      echo "$channel/$path#$sha256"
    done < <(pin_rows "$1")
  } >"$list"
  micromamba create --quiet --yes --root-prefix "$cache/micromamba" --prefix "$2" --file "$list" ||
    die "micromamba could not install the packages of $1." \
      "Run again, or set RULES_ROCM_CONDA_CHANNEL to a mirror of conda-forge."
  rm "$list"
}
