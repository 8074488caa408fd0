// Package instance holds the traits of Composable Kernel's attention instances, as
// //tools/attention/ck_instances lists them, and says which batch compiles each.
package instance

// Family is CK's name for a kind of kernel.
type Family string

// The families that are taken from CK.
const (
	Forward  Family = "fwd"
	SplitKV  Family = "fwd_splitkv"
	Backward Family = "bwd"
)

// Instance is one file of CK's generator.
type Instance struct {
	Name string
	// Order is its place among all. CK's dispatcher takes the first instance that serves a call.
	Order   int
	GPUs    string // "cdna" or "rdna".
	Family  Family
	DType   string
	HeadDim int `json:"head_dim"` // The largest head size that it serves.
	// TileQ and TileK are the queries and keys in one block.
	TileQ int `json:"tile_q"`
	TileK int `json:"tile_k"`

	Varlen, Mask, Alibi, Dropout, Softcap, Paged, LSE bool
	// ScoreMod marks one of ours: an ALiBi instance with a score modifier in place of ALiBi.
	ScoreMod bool
	PadQ     bool `json:"pad_q"`
	PadK     bool `json:"pad_k"`
	PadHead  bool `json:"pad_head"`

	// Declarations is the C++ that names its Kernel, a type or a template.
	Declarations string `json:",omitempty"`
	Kernel       string `json:",omitempty"`
}
