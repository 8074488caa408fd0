"""The public rules of rules_rocm."""

load("//rules/private:flash_attention_kernels.bzl", _flash_attention_kernels = "flash_attention_kernels")
load("//rules/private:flash_attention_library.bzl", _flash_attention_library = "flash_attention_library")
load("//rules/private:flash_attention_package.bzl", _flash_attention_package = "flash_attention_package")
load("//rules/private:flash_attention_wheel.bzl", _flash_attention_wheel = "flash_attention_wheel")
load("//rules/private:hip_binary.bzl", _hip_binary = "hip_binary")
load("//rules/private:hip_device_test.bzl", _hip_device_test = "hip_device_test")
load("//rules/private:hip_library.bzl", _hip_library = "hip_library")
load("//rules/private:hip_test.bzl", _hip_test = "hip_test")
load("//rules/private:rocm_wheel.bzl", _rocm_wheel = "rocm_wheel")

flash_attention_kernels = _flash_attention_kernels
flash_attention_library = _flash_attention_library
flash_attention_package = _flash_attention_package
flash_attention_wheel = _flash_attention_wheel
hip_binary = _hip_binary
hip_device_test = _hip_device_test
hip_library = _hip_library
hip_test = _hip_test
rocm_wheel = _rocm_wheel
