package flashattn

// #include "rocm_flash_attention.h"
import "C"

import (
	"strings"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

// CheckDevice says whether the linked library can run on device.
func CheckDevice(device hip.Device) error {
	return withStatus(device.Do(func() error { return check(C.rfa_check_device()) }))
}

// Architectures returns those that the linked library has code for. It needs no GPU.
func Architectures() []string { return strings.Split(C.GoString(C.rfa_architectures()), ",") }

// Instances returns the names of the linked library's kernel instances. It needs no GPU.
func Instances() []string {
	names := make([]string, C.rfa_instance_count())
	for i := range names {
		names[i] = C.GoString(C.rfa_instance_name(C.int32_t(i)))
	}
	return names
}
