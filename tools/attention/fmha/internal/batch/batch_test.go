package batch_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/batch"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
)

var ids = []string{"rdna/fwd_fp16_d64", "rdna/fwd_fp16_d64_dropout"}

func generated() (all []instance.Instance) {
	for _, name := range []string{"unmasked", "masked", "unmasked_dropout", "masked_dropout", "masked_nlse"} {
		all = append(all, instance.Instance{
			Name: name, GPUs: "rdna", Family: instance.Forward, DType: "fp16", HeadDim: 64, PadQ: true, PadK: true, PadHead: true,
			Mask: strings.HasPrefix(name, "masked"), Dropout: strings.HasSuffix(name, "dropout"), LSE: !strings.HasSuffix(name, "nlse"),
			Declarations: "using kernel = " + name + "_type;", Kernel: "kernel",
		})
	}
	return all
}

func TestSourceKeepsEachInstancesTypesApart(t *testing.T) {
	batches, err := batch.Group(generated(), ids)
	require.NoError(t, err)
	text := string(batch.Source(batches[ids[0]].Instances))
	assert.Contains(t, text, "namespace instance_0 {\nusing kernel = unmasked_type;\n}")
	assert.Contains(t, text, "namespace instance_1 {\nusing kernel = masked_type;\n}")
	assert.Contains(t, text, "launch_unmasked(const void* args, void* stream) {\n"+
		"  return rfa::LaunchForward<ck_tile::gfx12_t, instance_0::kernel>")
	assert.NotRegexp(t, "dropout|nlse", text)
}

func TestAGeneralInstanceReplacesItsSiblings(t *testing.T) {
	batches, err := batch.Group(generated(), ids)
	require.NoError(t, err)
	assert.Equal(t, []string{"unmasked_dropout", "masked_dropout"}, batches[ids[1]].Replaces)
	assert.NotContains(t, string(batch.Source(batches[ids[1]].Instances)), "unmasked")
}

func TestSeedInstantiatesTheMaskedKernelsAndLaunchesNone(t *testing.T) {
	batches, err := batch.Group(generated(), ids)
	require.NoError(t, err)
	seed := string(batch.Seed(batches[ids[0]].Instances))
	assert.Contains(t, seed, "= masked_type;\n\ninline __device__ void Instantiate(")
	assert.NotRegexp(t, "unmasked|Launch", seed)
}

func TestGroupFailsWhenInstancesAndKeysDisagree(t *testing.T) {
	_, err := batch.Group(generated(), ids[:1])
	assert.ErrorContains(t, err, "batch fwd_fp16_d64_dropout is not declared")
	_, err = batch.Group(generated(), append([]string{"cdna/fwd_fp16_d64"}, ids...))
	assert.ErrorContains(t, err, "no instance for batch cdna/fwd_fp16_d64")
	twin := generated()[0]
	twin.Name = "twin"
	_, err = batch.Group(append(generated(), twin), ids)
	assert.ErrorContains(t, err, "unmasked and twin differ in no trait")
}

func TestIndexKeepsCKsOrder(t *testing.T) {
	batches, err := batch.Group(generated(), ids)
	require.NoError(t, err)
	index, err := batch.Index(batches)
	require.NoError(t, err)
	found, err := batch.Lookup(index, []string{"rdna"}, []string{"fwd_fp16_d64_dropout", "fwd_fp16_d64"})
	require.NoError(t, err)
	var names []string
	for _, in := range found {
		names = append(names, in.Name)
	}
	assert.Equal(t, []string{"unmasked", "masked", "masked_dropout"}, names)

	_, err = batch.Lookup(index, []string{"cdna"}, []string{"fwd_fp16_d64"})
	assert.ErrorContains(t, err, "no batch fwd_fp16_d64")
}
