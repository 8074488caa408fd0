package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// `.ci/full pip` has pip install from a real index.
func TestEachGPUGetsAnIndexAndAListedPackage(t *testing.T) {
	const manifest, wheel = `{"kernels": {"archs": ["gfx90a"]}}`, "flash_attn-2+gfx90a-py3-none-any.whl"
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	members := tar.NewWriter(compressor)
	require.NoError(t, members.WriteHeader(&tar.Header{Name: "share/rocm_flash_attention/manifest.json", Size: int64(len(manifest))}))
	_, err := members.Write([]byte(manifest))
	require.NoError(t, errors.Join(err, members.Close(), compressor.Close()))
	names := map[string]string{"//kernels:wheel_gfx90a": wheel, "//kernels:package_gfx90a": "p.tar.gz", "@einops//:wheel": "einops.whl"}
	build := func(target string) (string, []byte, error) { return names[target], archive.Bytes(), nil }

	files, err := kernelFiles([]string{"gfx90a"}, build)
	require.NoError(t, err)
	sum := fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
	assert.Contains(t, string(files["simple/gfx90a/flash-attn/index.html"]), `href="flash_attn-2%2Bgfx90a-py3-none-any.whl#sha256=`+sum)
	assert.Contains(t, files, "simple/gfx90a/flash-attn/"+wheel)
	assert.Contains(t, files, "simple/gfx90a/einops/einops.whl")
	assert.JSONEq(t, `{"format_version": 1, "packages": [{"file": "p.tar.gz", "sha256": "`+sum+`", "kernels": {"archs": ["gfx90a"]}}]}`,
		string(files["kernels/kernels.json"]))

	_, err = kernelFiles([]string{"gfx90a", "../x"}, build)
	assert.ErrorContains(t, err, `-gpus has "../x"`)
}
