// Package kernelname gives short names to Composable Kernel's attention kernels, whose C++ names
// run to thousands of characters and differ only in positional template arguments.
package kernelname

import (
	"regexp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// parameter names one template argument of the pinned CK.
type parameter struct {
	position int
	word     string
}

// traits lists, in the order in which they are printed, the arguments that tell siblings apart.
var traits = []struct {
	template   string
	parameters []parameter
}{
	{"BlockFmhaPipelineProblem", []parameter{{12, "varlen"}}},
	{"BlockFmhaFwdSplitKVPipelineProblem", []parameter{{11, "varlen"}}},
	{"BlockFmhaBwdPipelineProblem", []parameter{{16, "varlen"}}},
	{"SimplifiedGenericAttentionMask", []parameter{{0, "mask"}}},
	{"BlockDropoutBwd", []parameter{{0, "dropout"}}},
	{"TileFmhaTraits", []parameter{{4, "softcap"}, {5, "bias"}, {7, "lse"}, {8, "dropout"}, padQ, padK, padD, padDV}},
	{"TileFmhaFwdSplitKVTraits", []parameter{{4, "softcap"}, {5, "bias"}, {9, "paged"}, {10, "uneven"}, {11, "merged"}, padQ, padK, padD, padDV}},
	{"TileFmhaBwdTraits", []parameter{{2, "bias"}, {0, "pad_d"}, {1, "pad_dv"}}},
}

var (
	padQ, padK, padD, padDV = parameter{0, "pad_q"}, parameter{1, "pad_k"}, parameter{2, "pad_d"}, parameter{3, "pad_dv"}

	enumerators = map[string]string{
		"(ck_tile::BlockAttentionBiasEnum)0": "",
		"(ck_tile::BlockAttentionBiasEnum)2": "alibi",
	}

	classPattern = regexp.MustCompile(`ck_tile::Fmha(\w+)Kernel<`)
)

// Readable returns a kernel's kind and the traits that are on, such as "Fwd mask lse pad_q". Type
// and head size are left to the name of its batch. Other kernels keep their whole C++ name.
func Readable(symbol string) string {
	name := demangle.Filter(symbol, demangle.NoParams, demangle.NoRust)
	class := classPattern.FindStringSubmatch(name)
	if class == nil {
		return name
	}
	words := []string{class[1]}
	for _, t := range traits {
		arguments := templateArguments(name, t.template)
		for _, p := range t.parameters {
			if p.position >= len(arguments) {
				continue
			}
			if word := p.describe(arguments[p.position]); word != "" {
				words = append(words, word)
			}
		}
	}
	readable := strings.Join(words, " ")
	if strings.Contains(name, "rfa::score::") {
		return strings.Replace(readable, "alibi", "score_mod", 1) // It takes the place of ALiBi.
	}
	return readable
}

func (p parameter) describe(value string) string {
	if word, known := enumerators[value]; known {
		return word
	}
	switch value {
	case "false", "0":
		return ""
	case "true":
		return p.word
	}
	return p.word + "=" + value
}

// templateArguments returns the arguments of the first use of a template in name.
func templateArguments(name, template string) (arguments []string) {
	_, rest, _ := strings.Cut(name, "ck_tile::"+template+"<")
	depth, start := 0, 0
	for i, c := range rest {
		if depth == 0 && (c == ',' || c == '>') {
			arguments, start = append(arguments, strings.TrimSpace(rest[start:i])), i+1
		}
		if c == '<' {
			depth++
		} else if c == '>' {
			if depth--; depth < 0 {
				break
			}
		}
	}
	return arguments
}
