"""Uses a package in the build that makes it, where no repository rule can reach it."""

load("//rules/private/attention:request.bzl", "REQUEST_SUFFIX")
load("//rules/private/attention/prebuilt:import.bzl", "flash_attention_import")
load("//rules/private/attention/prebuilt:manifest.bzl", "DATA_FOLDER", "MANIFEST_PATH", "SDK_LOCK_PATH")
load("//rules/private/attention/prebuilt:unpacked.bzl", "unpacked_packages")

visibility("private")

_LIBRARY = "//kernels:fa2_test_gfx90a"
_LIBRARY_PATH = "lib/libfa2_test_gfx90a.so"

_PATHS = [
    "include/rocm_flash_attention.h",
    "lib/cmake/rocm_flash_attention/rocm_flash_attention-config-version.cmake",
    "lib/cmake/rocm_flash_attention/rocm_flash_attention-config.cmake",
    "lib/pkgconfig/rocm_flash_attention.pc",
    DATA_FOLDER + "licenses/composable_kernel/LICENSE",
    DATA_FOLDER + "licenses/flash-attention/AUTHORS",
    DATA_FOLDER + "licenses/flash-attention/LICENSE",
    DATA_FOLDER + "licenses/rules_rocm/LICENSE",
    MANIFEST_PATH,
    SDK_LOCK_PATH,
    _LIBRARY_PATH,
]

def imported_test_kernels(name, package):
    """Gives the kernels of a package of //kernels:fa2_test_gfx90a, as `:kernels=prefix` would.

    Args:
      name: the target's name.
      package: the flash_attention_package.
    """
    native.genrule(
        name = name + "_files",
        srcs = [package],
        outs = ["0/" + path for path in _PATHS],
        cmd = "tar --no-same-owner -xzf $< -C $(RULEDIR)/0",
    )
    unpacked_packages(
        name = name + "_packages",
        srcs = ["0/" + path for path in _PATHS],
        description = json.encode([{"location": package, "manifest": {
            "kernels": {"archs": ["gfx90a"], "dtypes": ["bf16"], "features": ["backward", "kvcache", "varlen"], "head_dims": [128]},
            "label": _LIBRARY,
            "library": _LIBRARY_PATH,
            "min_runtime": "6.1",
            "rocm": "6.4",
        }}]),
    )
    flash_attention_import(name = name, packages = name + "_packages", request = _LIBRARY + REQUEST_SUFFIX)
