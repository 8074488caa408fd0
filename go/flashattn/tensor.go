package flashattn

// #include "rocm_flash_attention.h"
import "C"

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/go/hip"
)

// DType is the type of a tensor's elements.
type DType int32

// The types that the library knows.
const (
	FP16  DType = C.RFA_DTYPE_FP16
	BF16  DType = C.RFA_DTYPE_BF16
	FP32  DType = C.RFA_DTYPE_FP32
	Int32 DType = C.RFA_DTYPE_INT32
	Int64 DType = C.RFA_DTYPE_INT64
	Uint8 DType = C.RFA_DTYPE_UINT8
)

var dtypes = map[DType]struct {
	name  string
	bytes int
}{
	FP16: {"fp16", 2}, BF16: {"bf16", 2}, FP32: {"fp32", 4},
	Int32: {"int32", 4}, Int64: {"int64", 8}, Uint8: {"uint8", 1},
}

// String returns the type's name, such as "bf16".
func (t DType) String() string {
	if info, ok := dtypes[t]; ok {
		return info.name
	}
	return fmt.Sprintf("DType(%d)", int32(t))
}

// Element is the Go type of some [DType].
type Element interface {
	Float16 | BFloat16 | float32 | int32 | int64 | uint8
}

// Tensor is a view of device memory. The zero Tensor means "not given".
//
// Tensors whose last dimension is the head size are all FP16 or all BF16. Their last stride is 1,
// the others are multiples of 8, and they start at a multiple of 16 bytes. All others are
// contiguous, except that the rows of ALiBiSlopes and BlockTable may lie apart.
type Tensor struct {
	Data    hip.Memory // Begins with the first element. May be nil in a plan.
	DType   DType
	Shape   []int // One to four sizes.
	Strides []int // In elements. Nil means contiguous, with the last dimension innermost.
}

// NewTensor returns a contiguous view of data, which may be nil in a plan.
func NewTensor[T Element](data *hip.Buffer[T], shape ...int) Tensor {
	t := Tensor{Shape: shape}
	if data != nil {
		t.Data = data
	}
	switch any(T(0)).(type) {
	case Float16:
		t.DType = FP16
	case BFloat16:
		t.DType = BF16
	case float32:
		t.DType = FP32
	case int32:
		t.DType = Int32
	case int64:
		t.DType = Int64
	case uint8:
		t.DType = Uint8
	}
	return t
}

func (t Tensor) given() bool {
	return t.Data != nil || t.DType != 0 || t.Shape != nil || t.Strides != nil
}
