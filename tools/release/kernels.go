package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/internal/bazel/client"
)

// builder builds a target of one file, or of a folder with one file.
type builder func(target string) (name string, content []byte, err error)

// listedPackage is an entry of kernels.json, which //tools/pip reads.
type listedPackage struct {
	File    string          `json:"file"`
	SHA256  string          `json:"sha256"`
	Kernels json.RawMessage `json:"kernels"`
}

var gpuName = regexp.MustCompile(`^gfx[0-9a-f]+$`)

// kernelFiles returns a package index for each GPU, since pip cannot choose among their wheels, and a
// folder of kernel packages.
func kernelFiles(gpus []string, build builder) (map[string][]byte, error) {
	files := map[string][]byte{}
	var packages []listedPackage
	for _, gpu := range gpus {
		if !gpuName.MatchString(gpu) {
			return nil, fmt.Errorf("-gpus has %q; name GPUs that have ready-made wheels, as in gfx90a,gfx1100", gpu)
		}
	}
	for _, gpu := range gpus {
		index := "simple/" + gpu + "/"
		files[index+"index.html"] = page(link("einops/", "einops") + link("flash-attn/", "flash-attn"))
		for project, target := range map[string]string{"einops": "@einops//:wheel", "flash-attn": "//kernels:wheel_" + gpu} {
			name, wheel, err := build(target)
			if err != nil {
				return nil, err
			}
			files[index+project+"/"+name] = wheel
			// Some servers take a plus in a path for a space.
			files[index+project+"/index.html"] = page(link(fmt.Sprintf("%s#sha256=%x", url.QueryEscape(name), sha256.Sum256(wheel)), name))
		}
		name, archive, err := build("//kernels:package_" + gpu)
		if err != nil {
			return nil, err
		}
		kernels, err := kernelsOf(archive)
		if err != nil {
			return nil, fmt.Errorf("reading the manifest of %s: %w", name, err)
		}
		files["kernels/"+name] = archive
		packages = append(packages, listedPackage{name, fmt.Sprintf("%x", sha256.Sum256(archive)), kernels})
	}
	list, err := json.MarshalIndent(map[string]any{"format_version": 1, "packages": packages}, "", "  ")
	files["kernels/kernels.json"] = append(list, '\n')
	return files, err
}

func link(target, text string) string {
	return fmt.Sprintf("<a href=\"%s\">%s</a>\n", html.EscapeString(target), html.EscapeString(text))
}

func page(links string) []byte {
	return []byte("<!DOCTYPE html>\n<html><body>\n" + links + "</body></html>\n")
}

func kernelsOf(archive []byte) (json.RawMessage, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	for members := tar.NewReader(unpacked); ; {
		header, err := members.Next()
		if err != nil {
			return nil, err
		}
		if path.Clean(header.Name) == "share/rocm_flash_attention/manifest.json" {
			var manifest struct{ Kernels json.RawMessage }
			err := json.NewDecoder(members).Decode(&manifest)
			return manifest.Kernels, err
		}
	}
}

func bazelBuilder(checkout string) builder {
	return func(target string) (string, []byte, error) {
		ctx, bazel := context.Background(), client.Client{Program: filepath.Join(checkout, "tools/bazel"), Log: os.Stderr}
		bazel.Prepare = func(command *exec.Cmd) { command.Dir = checkout }
		if err := bazel.Run(ctx, "build", target); err != nil {
			return "", nil, err
		}
		bazel.Log = io.Discard
		file, fileErr := bazel.Output(ctx, "cquery", "--output=files", target)
		// The paths of generated files start there, and those of downloaded ones at the output base.
		start := map[bool]string{false: "execution_root", true: "output_base"}[bytes.HasPrefix(file, []byte("external/"))]
		root, rootErr := bazel.Output(ctx, "info", start)
		if err := errors.Join(fileErr, rootErr); err != nil {
			return "", nil, err
		}
		output := filepath.Join(strings.TrimSpace(string(root)), strings.TrimSpace(string(file)))
		if inside, _ := os.ReadDir(output); len(inside) == 1 {
			output = filepath.Join(output, inside[0].Name())
		}
		content, err := os.ReadFile(output)
		return filepath.Base(output), content, err
	}
}
