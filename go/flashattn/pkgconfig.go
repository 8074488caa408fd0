package flashattn

// Only go build reads this file. Bazel has no pkg-config, and takes the library from cdeps.

// #cgo pkg-config: rocm_flash_attention
import "C"
