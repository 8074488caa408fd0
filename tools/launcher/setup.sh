# shellcheck shell=bash
# Installs pinned things into the cache, once. The caller sets $root to the checkout.

: "${root:?}"
# shellcheck disable=SC2034 # Read by the installers.
pins=$root/third_party/bazel
cache=${RULES_ROCM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rules_rocm}

die() {
  echo "rules_rocm: $*" >&2
  exit 1
}

# need PROGRAM HOW_TO_GET_IT
need() {
  command -v "$1" >/dev/null || die "'$1' is not on PATH. $2"
}

# check_plain_path VARIABLE FOLDER
check_plain_path() {
  [[ $2 =~ ^/[[:alnum:]_./+@-]*$ ]] ||
    die "the folder '$2' must be an absolute path of letters, digits and _./+@- only. Set $1 to such a folder."
}

# Prints the rows of a pin file, less comments and carriage returns.
pin_rows() {
  sed -e 's/\r$//' -e '/^#/d' -e '/^$/d' "$1"
}

# set_up_once NAME PIN_FILE...
# Sets $installed to the folder that install_NAME, from NAME.sh, fills from these pins.
set_up_once() {
  local name=$1 installer=$root/tools/launcher/$1.sh digest
  shift
  check_plain_path RULES_ROCM_CACHE "$cache"
  digest=$(cat "$installer" "$@" | sha256sum)
  installed=$cache/$name-${digest:0:12}
  [[ -e $installed/.complete ]] && return

  [[ $(uname -sm) == "Linux x86_64" ]] || die "the pinned tools run on x86-64 Linux only."
  need flock "Install the util-linux package."
  mkdir -p "$cache" || die "cannot write '$cache'. Set RULES_ROCM_CACHE to a folder of yours."
  (
    flock 9
    [[ -e $installed/.complete ]] && exit
    echo "rules_rocm: setting up $name in $installed" >&2
    # These folders cannot be moved, so a mark at the end tells a whole one from a cut-off one.
    rm -rf "$installed"
    # shellcheck source=/dev/null
    source "$installer"
    "install_$name" "$installed" >&2
    touch "$installed/.complete"
  ) 9>"$cache/$name.lock"
}

# shellcheck source=tools/launcher/vendor.sh
source "$root/tools/launcher/vendor.sh"
