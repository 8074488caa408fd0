"""The public rules of rules_rocm."""

load("//rules/private:flash_attention_library.bzl", _flash_attention_library = "flash_attention_library")
load("//rules/private:hip_binary.bzl", _hip_binary = "hip_binary")
load("//rules/private:hip_device_test.bzl", _hip_device_test = "hip_device_test")
load("//rules/private:hip_library.bzl", _hip_library = "hip_library")
load("//rules/private:hip_test.bzl", _hip_test = "hip_test")

flash_attention_library = _flash_attention_library
hip_binary = _hip_binary
hip_device_test = _hip_device_test
hip_library = _hip_library
hip_test = _hip_test
