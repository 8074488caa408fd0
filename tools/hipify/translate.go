package main

import (
	"errors"
	"fmt"
	"strings"
)

// The preamble gives what nvcc gives a source by itself. After it, the compiler's messages and
// __FILE__ name the original.
const preamble = `#ifndef USE_ROCM
#define USE_ROCM 1
#endif
#ifdef __HIP__
#ifndef HIP_ENABLE_WARP_SYNC_BUILTINS
#define HIP_ENABLE_WARP_SYNC_BUILTINS 1
#endif
#include <hip/hip_runtime.h>
#endif
#line 1 "%s"
`

type replacement struct{ old, new string }

type translator struct {
	before, after []replacement
	hipifyPerl    func(string) (string, error)
	unsupported   map[string]bool
}

// translate keeps every line at its number.
func (t translator) translate(path, text string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", errors.New("it is not UTF-8 text; save it as that")
	}
	cuda := replace(strings.TrimPrefix(text, "\uFEFF"), t.before)
	hip, err := t.hipifyPerl(cuda)
	if err != nil {
		return "", err
	}
	// It puts an include of its own on top of a file with device code.
	switch strings.Count(hip, "\n") - strings.Count(cuda, "\n") {
	case 1:
		_, hip, _ = strings.Cut(hip, "\n")
	case 0:
	default:
		return "", errors.New("hipify-perl joined some of its lines; put `using namespace cub` on one line, or port that part by hand")
	}
	hip = strings.ReplaceAll(fixIncludes(cuda, hip), "thrust::cuda::par", "thrust::hip::par")
	return fmt.Sprintf(preamble, escape(path)) + markUnportable(replace(hip, t.after), t.unsupported), nil
}

func replace(text string, replacements []replacement) string {
	for _, r := range replacements {
		text = strings.ReplaceAll(text, r.old, r.new)
	}
	return text
}

// escape gives the inside of a C string literal.
var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
