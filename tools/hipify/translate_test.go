package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// translateFile runs the pinned hipify-perl, and returns the lines after the preamble.
func translateFile(t *testing.T, source string, replacements ...string) ([]string, error) {
	perl, script := os.Getenv("PERL"), os.Getenv("HIPIFY_PERL")
	require.NotEmpty(t, perl, "run this test with Bazel")
	runfiles, path := os.Getenv("TEST_SRCDIR"), filepath.Join(t.TempDir(), `a "b".cu`)
	require.NoError(t, os.WriteFile(path, []byte(source), 0o644))
	if err := run(append([]string{filepath.Join(runfiles, perl), filepath.Join(runfiles, script), path, path + ".hip"}, replacements...)); err != nil {
		return nil, err
	}
	translated, err := os.ReadFile(path + ".hip")
	require.NoError(t, err)
	_, body, found := strings.Cut(string(translated), `/a \"b\".cu"`+"\n")
	require.True(t, found)
	return strings.Split(body, "\n"), nil
}

func TestEachLineKeepsItsNumber(t *testing.T) {
	var source, want []string
	for _, line := range [][2]string{
		{"#include <cuda_runtime.h>", "#include <hip/hip_runtime.h>"},
		{"#include <cublas_v2.h>", "#include <hipblas/hipblas.h>"},
		{"#include <curand.h>", "#include <hiprand/hiprand.h>"},
		{"#include <curand_normal.h>", "#include <hiprand/hiprand_kernel.h>"},
		{"#include <curand_kernel.h>", "#include <hiprand/hiprand_kernel.h>"},
		{"#include <cuda_bf16.h>", "#include <hip/hip_bf16.h>"},
		{`#include "device_launch_parameters.h"`, `#include "hip/hip_runtime.h"`},
		{"#include <cub/block/block_scan.cuh>", "#include <hipcub/block/block_scan.hpp>"},
		{`#include "gpu/cuda.h"`, `#include "gpu/cuda.h"`},
		{`#include "part.cu"`, `#include "part.hip"`},
		{"__global__ void K() {}", "__global__ void K() {}"},
		{"Allocate(&p, 4); cudaFree(p);", "hipMalloc(&p, 4); $(Release)(p);"},
		{"sort(thrust::cuda::par.on(s));", "sort(thrust::hip::par.on(s));"},
	} {
		source, want = append(source, line[0]), append(want, line[1])
	}
	for _, form := range [][2]string{{"", "\n"}, {"\uFEFF", "\r\n"}} {
		got, err := translateFile(t, form[0]+strings.Join(source, form[1]), "before", "Allocate", "cudaMalloc", "after", "hipFree", "$(Release)")
		require.NoError(t, err)
		assert.Equal(t, strings.Join(want, form[1]), strings.Join(got, "\n"))
	}
}

func TestWhatIsMarkedUnportable(t *testing.T) {
	cases := [][2]string{
		{`cudaProfilerInitialize(a);`, "cudaProfilerInitialize has no HIP counterpart"},
		{`#define CALL cudaProfilerInitialize`, "cudaProfilerInitialize has no HIP counterpart"},
		{`asm volatile("mov.u32 %0, %%laneid;" : "=r"(i));`, "inline PTX (mov.u32)"},
		{`__asm__("{\n\t.reg .pred p;" "@p bfe.u32 %0, %1;}");`, "inline PTX (bfe.u32)"},
		{`asm("trap;");`, "inline PTX (trap)"},
		{`// cudaProfilerInitialize`, ""},
		{`puts("cudaProfilerInitialize");`, ""},
		{`#ifdef cudaProfilerInitialize`, ""},
		{`#define cudaDeviceGetNvSciSyncAttributes Ours`, ""},
		{`cudaDeviceGetNvSciSyncAttributes(a); cudaCheck(b);`, ""},
		{`asm("v_mov_b32 %0, 1.0" : "=v"(x)); asm volatile("pause" ::: "memory");`, ""},
	}
	var source string
	for _, c := range cases {
		source += c[0] + "\n"
	}
	got, err := translateFile(t, source)
	require.NoError(t, err)
	for i, c := range cases {
		if c[1] == "" {
			assert.Equal(t, c[0], got[i])
		} else {
			assert.Contains(t, got[i], `_Pragma("GCC error \"`+c[1])
		}
	}
}

func TestEmptyAndBinarySources(t *testing.T) {
	got, err := translateFile(t, "")
	require.NoError(t, err)
	assert.Equal(t, []string{""}, got)
	_, err = translateFile(t, "\xff\xfei\x00n\x00")
	assert.ErrorContains(t, err, "not UTF-8")
}
