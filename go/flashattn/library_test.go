package flashattn_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
)

func TestLibraryListsItsContents(t *testing.T) {
	assert.Equal(t, []string{"gfx90a"}, flashattn.Architectures())
}
