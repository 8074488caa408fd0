package selection_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// chain interprets one of CK's generated dispatchers: ordered branches for each GPU, type and head
// size. Compiling them would take minutes.
type chain map[string][]headCase

type headCase struct {
	largest  int
	branches []branch
}

type branch struct {
	condition ast.Expr
	files     []string
}

var (
	comments = regexp.MustCompile(`/\*.*?\*/|//.*`)
	aliases  = regexp.MustCompile(`using(fmha_mask_0|fmha_dropout_0)=([^;]+);`)
	traits   = regexp.MustCompile(`=(fmha_\w+_traits_<[^;]+>);`)
	// A test of the type, a test of the head size, a branch with its body up to the first return, or a test of the GPU.
	chainParts = regexp.MustCompile(`compare\("(\w+)"\)|if\(t\.hdim_q<=(\d+)|if(\(\(t\.is_[^{]+)\{(.*?)returnf?[mr]|compare\(0,\d,"(\w+)"`)
	isPadded   = strings.NewReplacer("(0>0)", "false", "(8>0)", "true")
	cppToGo    = strings.NewReplacer("::", "_", "t.", "", "a.", "", "0and", "0&&")
)

// readCompact returns a C++ file without comments or white space.
func readCompact(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.Join(strings.Fields(comments.ReplaceAllString(string(text), "")), "")
}

// filesByTraits maps the GPU and the traits type that each generated file implements to the file's name.
func filesByTraits(t *testing.T, dir string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(dir, "fmha_*_d[0-9]*.cpp"))
	require.NoError(t, err)
	files := map[string]string{}
	for _, path := range paths {
		text := readCompact(t, path)
		key := traits.FindStringSubmatch(text)[1]
		for _, alias := range aliases.FindAllStringSubmatch(text, -1) {
			key = strings.ReplaceAll(key, alias[1], alias[2])
		}
		name := strings.TrimSuffix(filepath.Base(path), ".cpp")
		files[name[strings.LastIndex(name, "_")+1:]+key] = name
	}
	return files
}

func readChain(t *testing.T, path string, files map[string]string) chain {
	parsed, gpu, dtype := chain{}, "", ""
	for _, part := range chainParts.FindAllStringSubmatch(readCompact(t, path), -1) {
		switch {
		case part[1] != "":
			dtype = gpu + part[1]
		case part[5] != "":
			gpu = part[5]
		case part[2] != "":
			largest, err := strconv.Atoi(part[2])
			require.NoError(t, err)
			parsed[dtype] = append(parsed[dtype], headCase{largest: largest})
		default:
			condition, err := parser.ParseExpr(cppToGo.Replace(part[3]))
			require.NoError(t, err, part[3])
			b := branch{condition: condition}
			for _, used := range traits.FindAllStringSubmatch(part[4], -1) {
				b.files = append(b.files, files[gpu+isPadded.Replace(used[1])])
			}
			last := &parsed[dtype][len(parsed[dtype])-1]
			last.branches = append(last.branches, b)
		}
	}
	return parsed
}

// pick returns the files that the dispatcher launches, in order.
func (c chain) pick(gpu, dtype string, values map[string]int) []string {
	for _, head := range c[gpu+dtype] {
		if values["hdim_q"] > head.largest {
			continue
		}
		for _, b := range head.branches {
			if evaluate(b.condition, values) != 0 {
				return b.files
			}
		}
		break
	}
	return nil
}

func evaluate(expression ast.Expr, values map[string]int) int {
	switch e := expression.(type) {
	case *ast.ParenExpr:
		return evaluate(e.X, values)
	case *ast.BasicLit:
		if number, err := strconv.Atoi(e.Value); err == nil {
			return number
		}
	case *ast.Ident:
		if value, ok := values[e.Name]; ok {
			return value
		}
		panic("CK's dispatcher uses the unknown name " + e.Name)
	case *ast.BinaryExpr:
		left := evaluate(e.X, values)
		switch e.Op {
		case token.LAND:
			return bit(left != 0 && evaluate(e.Y, values) != 0)
		case token.LOR:
			return bit(left != 0 || evaluate(e.Y, values) != 0)
		case token.EQL:
			return bit(left == evaluate(e.Y, values))
		case token.NEQ:
			return bit(left != evaluate(e.Y, values))
		case token.REM:
			return left % evaluate(e.Y, values)
		}
	}
	panic("CK's dispatcher uses an unknown kind of expression")
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}
