package main

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdlib.h>

#include "rocm_flash_attention.h"

// Its functions have the names of the linked library's, and must not bind to those.
static void* open_library(const char* path) { return dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND); }

static rfa_status call(void* function, void* args) { return ((rfa_status (*)(void*))function)(args); }
static rfa_status plan(void* function, void* args, rfa_plan* plan) { return ((rfa_status (*)(void*, rfa_plan*))function)(args, plan); }
static const char* last_error(void* function) { return ((const char* (*)(void))function)(); }
static void* address(uintptr_t value) { return (void*)value; }
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"text/tabwriter"
	"unsafe"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

var errMissingKernel = errors.New("missing kernel")

// library is another flash_attention_library, such as one with a score modifier.
type library map[string]unsafe.Pointer

func openLibrary(path string) (library, error) {
	if !filepath.IsAbs(path) {
		path = cmp.Or(os.Getenv("BUILD_WORKING_DIRECTORY"), ".") + "/" + path
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	handle, l := C.open_library(name), library{}
	for _, function := range []string{"forward", "plan_forward", "backward", "plan_backward", "last_error"} {
		symbol := C.CString("rfa_" + function)
		defer C.free(unsafe.Pointer(symbol))
		if l[function] = C.dlsym(handle, symbol); handle == nil || l[function] == nil {
			return nil, fmt.Errorf("cannot load %s as an attention library; build a flash_attention_library, and name its .so file", path)
		}
	}
	return l, nil
}

func (l library) check(status C.rfa_status) error {
	switch status {
	case C.RFA_OK:
		return nil
	case C.RFA_ERROR_MISSING_INSTANCE:
		return fmt.Errorf("%w: %s", errMissingKernel, C.GoString(C.last_error(l["last_error"])))
	}
	return errors.New(C.GoString(C.last_error(l["last_error"])))
}

func (p *problem) address(memory hip.Memory) unsafe.Pointer {
	region, err := memory.Region()
	p.note(err)
	return C.address(C.uintptr_t(region.Address))
}

func (p *problem) tensor(memory hip.Memory, dtype C.rfa_dtype, shape ...int) C.rfa_tensor {
	t, stride := C.rfa_tensor{data: p.address(memory), dtype: dtype, rank: C.int32_t(len(shape))}, 1
	for i := len(shape) - 1; i >= 0; i-- {
		t.shape[i], t.strides[i] = C.int64_t(shape[i]), C.int64_t(stride)
		stride *= shape[i]
	}
	return t
}

// passes returns the library's forward and backward calls on the default stream, each to be prepared first.
func (l library) passes(p *problem) (prepare []func() (queue func() error, err error)) {
	rows := func(b buffer) C.rfa_tensor { return p.tensor(b, C.RFA_DTYPE_BF16, p.batch, p.length, p.heads, headDim) }
	f := &C.rfa_forward_args{
		struct_size: C.sizeof_rfa_forward_args, q: rows(p.q), k: rows(p.k), v: rows(p.v), out: rows(p.plain.out),
		lse:    p.tensor(alloc[float32](p, p.batch*p.heads*p.length), C.RFA_DTYPE_FP32, p.batch, p.heads, p.length),
		scores: C.rfa_scores{scale: C.float(1 / math.Sqrt(headDim))},
	}
	b := &C.rfa_backward_args{
		struct_size: C.sizeof_rfa_backward_args, q: f.q, k: f.k, v: f.v, out: f.out, lse: f.lse, scores: f.scores,
		dout: rows(p.dout), dq: rows(p.plain.dq), dk: rows(p.plain.dk), dv: rows(p.plain.dv),
	}
	pass := func(name string, args unsafe.Pointer, launch *C.rfa_launch) func() (func() error, error) {
		return func() (func() error, error) {
			plan := C.rfa_plan{struct_size: C.sizeof_rfa_plan}
			err := p.stream.Device().Do(func() error { return l.check(C.plan(l["plan_"+name], args, &plan)) })
			launch.workspace, launch.workspace_size = p.address(alloc[uint8](p, int(plan.workspace_size))), plan.workspace_size
			return func() error { return p.stream.Device().Do(func() error { return l.check(C.call(l[name], args)) }) }, cmp.Or(err, p.err)
		}
	}
	return append(prepare, pass("forward", unsafe.Pointer(f), &f.launch), pass("backward", unsafe.Pointer(b), &b.launch))
}

// reportLibrary measures a library beside the linked one. With a modifier their results differ, so
// none is compared.
func reportLibrary(w io.Writer, stream *hip.Stream, s shape, m meter, path string) (err error) {
	l, err := openLibrary(path)
	if err != nil {
		return err
	}
	p := newProblem(stream, s, s.length)
	defer func() { err = errors.Join(err, p.free()) }()
	ours, theirs := p.trainingPasses(), l.passes(p)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s\tflash\t%s\n", m.unit(), filepath.Base(path))
	for i, pass := range ours {
		queue, err := theirs[i]()
		if i > 0 && errors.Is(err, errMissingKernel) {
			break // It has no backward pass.
		} else if err != nil {
			return err
		}
		flash, flashErr := m.measure(pass.flash, pass.flops)
		other, otherErr := m.measure(queue, pass.flops)
		if err := cmp.Or(flashErr, otherErr); err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", pass.name, flash, other)
	}
	return table.Flush()
}
