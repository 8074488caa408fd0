# shellcheck shell=sh

# A runtime that a program brings names the folder of its own libhsa-runtime64, and only a preloaded
# library comes before that. PyTorch's asks for it with no version in the name.

folder=${libraries:?}/sonames/
# LD_PRELOAD cannot hold a space, but the folder is on the library path too.
case $folder in *' '*) folder= ;; esac
export LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD }${folder}libhsa-runtime64.so.1 ${folder}libhsa-runtime64.so"

# AddressSanitizer would refuse to come second, though the emulator passes its functions' calls on.
export ASAN_OPTIONS="verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}"

# A finding fails the command, whichever of its processes has it.
set -- "$libraries/sonames/emulator_server" -- "$@"
