# shellcheck shell=bash
# The parts of .ci/full that use the wheel as a user does: installed by pip, outside the checkout.

export PIP_ROOT_USER_ACTION=ignore HF_HUB_DISABLE_PROGRESS_BARS=1

# in_fresh_environment PINS COMMAND...
# Installs a Python and PyTorch of third_party/pytorch, and runs the command with $python, $bin and a
# temporary $folder set.
in_fresh_environment() {
  local bin folder python status=0
  build //tools/emulator || return
  bin=$(tools/bazel info bazel-bin)
  folder=$(mktemp -d)
  python=$folder/env/bin/python
  third_party/pytorch/install.sh "$PWD/third_party/pytorch/$1.tsv" "$folder/env" && "${@:2}" || status=$?
  rm -rf "$folder"
  return "$status"
}

# with_default_wheel COMMAND...: installs it, and runs the command with $wheel set.
with_default_wheel() {
  local wheel
  build //kernels:wheel_gfx90a || return
  wheel=$(find -L "$bin/kernels/wheel_gfx90a" -name '*.whl')
  "$python" -m pip install --quiet --no-index "$wheel" && "$@"
}

python_on_emulator() {
  PYTHONPATH=$PWD/tests/attention/python PYTHONDONTWRITEBYTECODE=1 "$bin/tools/emulator/emulator" "$python" "$@"
}

# The page's `pip` is the new environment's, and its `python` has the emulator for a GPU.
follows_the_tutorial() {
  mkdir "$folder/bin"
  printf '#!/usr/bin/env bash\nexec %q %q -B tests/attention/python/run_with_cpu_tensors.py "$@"\n' \
    "$bin/tools/emulator/emulator" "$python" >"$folder/bin/python"
  chmod +x "$folder/bin/python"
  build //tools/dev/tutorial &&
    GPU_ARCHS=gfx90a PATH=$folder/bin:${python%/*}:$PATH "$bin/tools/dev/tutorial/tutorial_/tutorial" \
      docs/tutorials/pytorch.md tests/examples/pytorch
}

packaging_tools_accept_it() {
  local tag=${wheel##*-}
  "$python" -m pip install --quiet auditwheel==6.8.2 twine==7.0.0 &&
    "$python" -m twine check --strict "$wheel" &&
    "$python" -m auditwheel show "$wheel" | tr -s ' \n' ' ' | grep -F "platform tag: \"${tag%.whl}\""
}

# passes_model_tests FILE...
passes_model_tests() {
  "$python" -m pip install --quiet --requirement tests/attention/model/requirements.txt &&
    python_on_emulator -m pytest -q -s -p no:cacheprovider "${@/#/tests/attention/model/}"
}

# The new virtual environment sees the pinned PyTorch, and pip clones the checkout's last commit.
one_command_serves_a_real_model() {
  "$python" -m venv --system-site-packages "$folder/venv" || return
  local python=$folder/venv/bin/python repository=$PWD
  (cd "$folder" && GPU_ARCHS=gfx90a "$python" -m pip install "git+file://$repository" \
    -C model=HuggingFaceTB/SmolLM2-135M-Instruct) && passes_model_tests model_test.py
}

installs_from_a_release() {
  tools/bazel run --noshow_progress //tools/release -- -gpus gfx90a "$folder/release" &&
    RELEASE=$folder/release "$python" -B -m pytest -q -p no:cacheprovider tests/attention/install/release_test.py
}

part_install() {
  check "the tutorial, oldest PyTorch" in_fresh_environment old follows_the_tutorial
  check "the tutorial, newest PyTorch" in_fresh_environment new follows_the_tutorial
  check "auditwheel and twine" in_fresh_environment new with_default_wheel packaging_tools_accept_it
}

part_pip() {
  check "one command for a real model" in_fresh_environment new one_command_serves_a_real_model
  check "a release on loopback" in_fresh_environment new installs_from_a_release
}

part_model() {
  check "families and configurations" in_fresh_environment new with_default_wheel \
    passes_model_tests families_test.py configs_test.py
}
