package hip

/*
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include "functions.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

const runtimeVariable = "RULES_ROCM_HIP_RUNTIME"

var (
	binding sync.Mutex
	bound   atomic.Bool
)

// bindRuntime does not remember a failure, since the process may load a runtime later.
func bindRuntime() error {
	if bound.Load() {
		return nil
	}
	binding.Lock()
	defer binding.Unlock()
	if bound.Load() {
		return nil
	}
	if err := findRuntime(); err != nil {
		return fmt.Errorf("%w: %v", ErrNoRuntime, err)
	}
	bound.Store(true)
	return nil
}

// findRuntime must choose as rocm_toolchain/runtime does: two runtimes share no memory.
func findRuntime() error {
	if loaded := C.go_hip_loaded_runtime(); loaded != nil {
		return openRuntime(C.GoString(loaded))
	}
	if named := os.Getenv(runtimeVariable); named != "" {
		if err := openRuntime(named); err != nil {
			return fmt.Errorf("%s: %w", runtimeVariable, err)
		}
		return nil
	}
	folders := []string{"", "/opt/rocm/lib"} // "" is the loader's own path.
	if root := os.Getenv("ROCM_PATH"); root != "" {
		folders = append([]string{filepath.Join(root, "lib")}, folders...)
	}
	var unusable []error
	for _, folder := range folders {
		for _, version := range []string{".6", ".7", ""} {
			path := filepath.Join(folder, "libamdhip64.so"+version)
			err := openRuntime(path)
			if err == nil {
				return nil
			}
			if !strings.HasPrefix(err.Error(), path+": cannot open shared object file") {
				unusable = append(unusable, err)
			}
		}
	}
	if len(unusable) > 0 {
		return unusable[0]
	}
	return errors.New("libamdhip64 is not in $ROCM_PATH/lib, on the library path or in /opt/rocm/lib. " +
		"Install ROCm 6.1 or later, or set " + runtimeVariable + " to the library's path")
}

func openRuntime(path string) error {
	runtime.LockOSThread() // For dlerror.
	defer runtime.UnlockOSThread()
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	library := C.dlopen(cPath, C.RTLD_NOW|C.RTLD_LOCAL)
	if library == nil {
		return errors.New(C.GoString(C.dlerror()))
	}
	if missing := C.go_hip_bind(library); missing != nil {
		C.dlclose(library)
		return fmt.Errorf("%s has no function %s. Install ROCm 6.1 or later", path, C.GoString(missing))
	}
	return nil
}
