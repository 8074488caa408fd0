package memory

import (
	"math"
	"regexp"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/x448/float16"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/exec/vector"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/isa"
	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/machine/wave"
)

// modification computes what an atomic leaves in memory. 32-bit values come sign-extended, which
// keeps both their signed and their unsigned order.
type modification func(old, data, data2 uint64) uint64

func pick(first bool, a, b uint64) uint64 {
	if first {
		return a
	}
	return b
}

var integerAtomics = map[string]modification{
	"swap":     func(_, a, _ uint64) uint64 { return a },
	"cmpswap":  func(old, a, expected uint64) uint64 { return pick(old == expected, a, old) },
	"cmpst":    func(old, expected, a uint64) uint64 { return pick(old == expected, a, old) },
	"cmpstore": func(old, a, expected uint64) uint64 { return pick(old == expected, a, old) },
	"condsub":  func(old, a, _ uint64) uint64 { return pick(old >= a, old-a, old) },
	"subclamp": func(old, a, _ uint64) uint64 { return pick(old >= a, old-a, 0) },
	"add":      func(old, a, _ uint64) uint64 { return old + a },
	"sub":      func(old, a, _ uint64) uint64 { return old - a },
	"rsub":     func(old, a, _ uint64) uint64 { return a - old },
	"smin":     func(old, a, _ uint64) uint64 { return uint64(min(int64(old), int64(a))) },
	"smax":     func(old, a, _ uint64) uint64 { return uint64(max(int64(old), int64(a))) },
	"umin":     func(old, a, _ uint64) uint64 { return min(old, a) },
	"umax":     func(old, a, _ uint64) uint64 { return max(old, a) },
	"and":      func(old, a, _ uint64) uint64 { return old & a },
	"or":       func(old, a, _ uint64) uint64 { return old | a },
	"xor":      func(old, a, _ uint64) uint64 { return old ^ a },
	"mskor":    func(old, mask, a uint64) uint64 { return old&^mask | a },
	"inc":      func(old, a, _ uint64) uint64 { return pick(old >= a, 0, old+1) },
	"dec":      func(old, a, _ uint64) uint64 { return pick(old == 0 || old > a, a, old-1) },
}

func f32(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }
func f64(bits uint64) float64 { return math.Float64frombits(bits) }

// unless keeps the old value unless the new one wins or the old one is not a number.
func unless[F float32 | float64](value func(uint64) F, wins func(a, old F) bool) modification {
	return func(old, a, _ uint64) uint64 {
		return pick(wins(value(a), value(old)) || math.IsNaN(float64(value(old))), a, old)
	}
}

func less[F float32 | float64](a, b F) bool    { return a < b }
func greater[F float32 | float64](a, b F) bool { return a > b }

func packed(add func(a, b uint16) uint16) modification {
	return func(old, a, _ uint64) uint64 {
		return uint64(add(uint16(old), uint16(a))) | uint64(add(uint16(old>>16), uint16(a>>16)))<<16
	}
}

var floatAtomics = map[string]modification{
	"add_f32": func(old, a, _ uint64) uint64 { return uint64(math.Float32bits(f32(old) + f32(a))) },
	"add_f64": func(old, a, _ uint64) uint64 { return math.Float64bits(f64(old) + f64(a)) },
	"min_f32": unless(f32, less),
	"max_f32": unless(f32, greater),
	"min_f64": unless(f64, less),
	"max_f64": unless(f64, greater),
	"pk_add_f16": packed(func(a, b uint16) uint16 {
		return float16.Fromfloat32(float16.Frombits(a).Float32() + float16.Frombits(b).Float32()).Bits()
	}),
	"pk_add_bf16": packed(func(a, b uint16) uint16 {
		return uint16(vector.ToBF16(math.Float32bits(f32(uint64(a)<<16) + f32(uint64(b)<<16))))
	}),
}

// ldsSpellings turns the names of LDS atomics into those of the other families.
var ldsSpellings = strings.NewReplacer("wrxchg_", "swap_", "min_i", "smin_i", "max_i", "smax_i", "min_u", "umin_u", "max_u", "umax_u")

var asOneWord = strings.NewReplacer("cond_sub", "condsub", "sub_clamp", "subclamp")

// integerType is what may follow an integer operation. Comparing floats is not comparing their bits.
var integerType = regexp.MustCompile(`^([biu]\d+|x2)?$`)

func (t *transfer) asAtomic(in *isa.Inst) *transfer {
	_, name, found := strings.Cut(in.Name, "_atomic_")
	if !found {
		name = ldsSpellings.Replace(strings.Replace(strings.TrimPrefix(in.Name, "ds_"), "_rtn", "", 1))
	}
	t.verb, t.size = update, 4*uint64(in.Data[0].Dwords)
	operation, dataType, _ := strings.Cut(asOneWord.Replace(name), "_")
	if operation == "cmpswap" {
		t.size /= 2
		t.data2 = t.data + int(t.size/4)
	}
	if t.modify = floatAtomics[name]; t.modify == nil && integerType.MatchString(dataType) {
		t.modify = integerAtomics[operation]
	}
	if t.modify == nil || t.toLDS {
		return nil
	}
	return t
}

func (t *transfer) operand(w *wave.Wave, register, lane int) uint64 {
	switch {
	case register == noRegister:
		return 0
	case t.size == 8:
		return pairAt(w.V[register:], lane)
	}
	return uint64(int32(w.V[register][lane]))
}

// atomic uses the host's compare-and-swap, since other cores run other workgroups.
func (t *transfer) atomic(w *wave.Wave, memory []byte, offsets *wave.Vector, mask uint64) {
	for ; mask != 0; mask &= mask - 1 {
		lane := wave.FirstLane(mask)
		target := unsafe.Pointer(&memory[offsets[lane]:][:t.size][0])
		t.mustAlign(lane, uint64(uintptr(target)))
		data, data2 := t.operand(w, t.data, lane), t.operand(w, t.data2, lane)
		var old uint64
		for done := false; !done; {
			if t.size == 8 {
				old = atomic.LoadUint64((*uint64)(target))
				done = atomic.CompareAndSwapUint64((*uint64)(target), old, t.modify(old, data, data2))
			} else {
				old = uint64(atomic.LoadInt32((*int32)(target)))
				done = atomic.CompareAndSwapInt32((*int32)(target), int32(old), int32(t.modify(old, data, data2)))
			}
		}
		t.giveOld(w, lane, old)
	}
}

func (t *transfer) mustAlign(lane int, address uint64) {
	if address%t.size != 0 {
		wave.Fail(lane, "the address of an atomic update is not a multiple of its %d bytes", t.size)
	}
}

func (t *transfer) giveOld(w *wave.Wave, lane int, old uint64) {
	for i := 0; t.dst != noRegister && i < int(t.size/4); i++ {
		w.V[t.dst+i][lane] = uint32(old >> (32 * i))
	}
}

func bytesOf(v *wave.Vector) []byte { return (*[4 * wave.MaxLanes]byte)(unsafe.Pointer(v))[:] }
