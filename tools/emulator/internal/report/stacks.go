package report

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/emulator/internal/debuginfo"
)

var (
	// libraryHeader matches those of HIP, ROCm's libraries, the compiler, the system and our CUDA layer.
	libraryHeader = regexp.MustCompile(`(^|/)(include/(hip|hipcub|rocprim|rocrand|hiprand|rocwmma|thrust|c\+\+)|lib/clang|usr/include|rocm_toolchain/cuda)/`)
	// plumbing matches the files that lie between a program and the emulator, or beneath its main.
	plumbing = regexp.MustCompile(`/(libamdhip64|libhsa-runtime64|libemulator|libc|libpthread|libstdc\+\+|ld-linux[^/]*)(-[^/]*)?\.so[^/]*$`)
	// rocmLibrary matches the libraries that launch kernels for a program.
	rocmLibrary = regexp.MustCompile(`/lib(roc|hip|rccl|MIOpen)[^/]*\.so[^/]*$`)
)

// stack is where something happened, the innermost first.
type stack struct {
	// library is the frames before the first of the user's own.
	library, own []debuginfo.Frame
	// oneOf has the places from which the last frame may have been called, if there are several.
	oneOf []debuginfo.Frame
}

func isOwn(f debuginfo.Frame) bool {
	return !libraryHeader.MatchString(f.File) && !rocmLibrary.MatchString(f.Binary)
}

func newStack(frames []debuginfo.Frame) stack {
	// A frame with no line beneath one that has it is in a library, such as the device's own.
	first := slices.IndexFunc(frames, func(f debuginfo.Frame) bool { return isOwn(f) && f.Number != 0 })
	if anyOwn := slices.IndexFunc(frames, isOwn); first < 0 || frames[anyOwn].Binary != "" {
		first = max(anyOwn, 0)
	}
	return stack{library: frames[:first], own: frames[first:]}
}

// code returns nil for a code object that cannot be read.
func (r *Reporter) code(object *Object) *debuginfo.Code {
	if _, tried := r.codes[object]; !tried && object != nil {
		r.codes[object], _ = debuginfo.NewCode(object.File)
	}
	return r.codes[object]
}

func (r *Reporter) deviceStack(e *Event) stack {
	const deepest = 32
	code := r.code(e.Kernel.Object)
	if code == nil {
		return stack{}
	}
	frames := code.Frames(e.PC)
	for _, returnAddress := range e.Callers {
		frames = append(frames, code.Frames(returnAddress-1)...)
	}
	// With no record of the calls, the code itself tells the callers.
	for pcs := []uint64{e.PC}; len(e.Callers) == 0 && len(frames) < deepest; {
		pcs = code.Callers(e.Kernel.Name, pcs[0])
		if len(pcs) == 0 {
			break
		}
		if len(pcs) > 1 {
			s := newStack(frames)
			s.oneOf = ownCallers(code, e.Kernel.Name, pcs)
			if len(s.oneOf) == 1 {
				return newStack(append(frames, s.oneOf...))
			}
			return s
		}
		frames = append(frames, code.Frames(pcs[0])...)
	}
	return newStack(frames)
}

// ownCallers follows calls up to the user's own lines.
func ownCallers(code *debuginfo.Code, kernel string, pcs []uint64) (callers []debuginfo.Frame) {
	for i := 0; i < len(pcs); i++ {
		frames := code.Frames(pcs[i])
		if first := slices.IndexFunc(frames, isOwn); first < 0 {
			pcs = append(pcs, slices.DeleteFunc(code.Callers(kernel, pcs[i]), func(pc uint64) bool { return slices.Contains(pcs, pc) })...)
		} else if !slices.ContainsFunc(callers, func(f debuginfo.Frame) bool { return place(f) == place(frames[first]) }) {
			callers = append(callers, frames[first])
		}
	}
	return callers
}

func (r *Reporter) hostStack(returnAddresses []uint64) stack {
	var frames []debuginfo.Frame
	for _, address := range returnAddresses {
		if binary := r.program.Binary(address); binary == "" || plumbing.MatchString(binary) {
			continue
		}
		for _, frame := range r.program.Frames(address) {
			if frame.Function == "_start" || strings.HasPrefix(frame.Function, "testing::") {
				return newStack(frames)
			}
			isGlue := strings.Contains(frame.Function, "__device_stub__") || strings.HasSuffix(path.Dir(frame.File), "rocm_toolchain/stub")
			if !isGlue && !strings.Contains(frame.File, "/include/c++/") {
				frames = append(frames, frame)
			}
		}
	}
	return newStack(frames)
}

// key is the same for all copies of a line of the user's.
func (s stack) key() string {
	switch {
	case len(s.own) == 0:
		return ""
	case s.own[0].Number == 0 && s.own[0].Binary == "":
		return s.own[0].Function
	}
	frame := s.own[0]
	frame.Near = false
	return place(frame)
}

func (s stack) lacksLines() bool {
	return len(s.own) > 0 && s.own[0].File == "" && isOwn(s.own[0])
}
