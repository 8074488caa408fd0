package debuginfo

import "github.com/ianlancetaylor/demangle"

const (
	// longestMangled bounds the demangler's recursion.
	longestMangled = 64 << 10
	// longestDemangledLog2 cuts a name that back-references have blown up.
	longestDemangledLog2 = 16
)

// Name is a symbol as C++ writes it.
type Name struct {
	Whole     string // void ns::Fill<float>(float*)
	Qualified string // ns::Fill<float>
	Template  string // ns::Fill
}

// NameOf demangles a symbol. One that is not mangled stays as it is.
func NameOf(symbol string) Name {
	form := func(options ...demangle.Option) string {
		if len(symbol) > longestMangled {
			return symbol
		}
		return demangle.Filter(symbol, append(options, demangle.NoRust, demangle.NoClones, demangle.MaxLength(longestDemangledLog2))...)
	}
	return Name{form(), form(demangle.NoParams), form(demangle.NoParams, demangle.NoTemplateParams)}
}
