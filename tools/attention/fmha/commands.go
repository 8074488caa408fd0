package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/batch"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/fatbin"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/instance"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/portability"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/scoremod"
	"github.com/rules-rocm/rules_rocm/tools/attention/fmha/internal/table"
)

// Bazel discards the outputs of an action that fails, so plain writes leave no partial file.
const outputMode = 0o644

// group writes every batch's source (GPUS/KEY.hip), the seeds of some (GPUS/KEY.hpp), and their index.
func group(instancesPath, indexPath string, sourcePaths []string) error {
	ids := make([]string, len(sourcePaths))
	for i, path := range sourcePaths {
		ids[i] = filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	var instances []instance.Instance
	listed, err := os.ReadFile(instancesPath)
	if err := cmp.Or(err, json.Unmarshal(listed, &instances)); err != nil {
		return err
	}
	batches, err := batch.Group(instances, ids)
	if err != nil {
		return err
	}
	for i, path := range sourcePaths {
		write := batch.Source
		if filepath.Ext(path) == ".hpp" {
			write = batch.Seed
		}
		if err := os.WriteFile(path, write(batches[ids[i]].Instances), outputMode); err != nil {
			return err
		}
	}
	index, err := batch.Index(batches)
	if err != nil {
		return err
	}
	return os.WriteFile(indexPath, index, outputMode)
}

// attributes reads lists whose values are separated by spaces.
func attributes(lists []string) table.Library {
	return table.Library{
		Archs:         strings.Fields(lists[0]),
		PossibleArchs: strings.Fields(lists[1]),
		GPUs:          strings.Fields(lists[2]),
		DTypes:        strings.Fields(lists[3]),
		HeadDims:      strings.Fields(lists[4]),
		Features:      strings.Fields(lists[5]),
	}
}

func writeTable(indexPath, sourcePath, listPath string, library table.Library, scoreParams string, keys []string) error {
	index, err := os.ReadFile(indexPath)
	if err != nil {
		return err
	}
	if library.ScoreParams, err = scoremod.ParseParams(scoreParams); err != nil {
		return err
	}
	if library.Instances, err = batch.Lookup(index, library.GPUs, keys); err != nil {
		return err
	}
	library.Instances = slices.DeleteFunc(library.Instances, library.Undeclared)
	source, err := library.Source()
	if err != nil {
		return err
	}
	if err := os.WriteFile(sourcePath, source, outputMode); err != nil {
		return err
	}
	return os.WriteFile(listPath, library.List(), outputMode)
}

func embed(assemblyPath string, objectsAndBundles []string) error {
	var assembly []byte
	for pair := range slices.Chunk(objectsAndBundles, 2) {
		symbol, err := fatbin.Symbol(pair[0])
		if err != nil {
			return err
		}
		assembly = append(assembly, fatbin.Assembly(symbol, pair[1])...)
	}
	return os.WriteFile(assemblyPath, assembly, outputMode)
}

func auditLibrary(stampPath, libraryPath string) error {
	faults, err := portability.Faults(libraryPath)
	if err != nil {
		return err
	}
	if len(faults) > 0 {
		return fmt.Errorf("%s is not portable:\n  %s", libraryPath, strings.Join(faults, "\n  "))
	}
	return os.WriteFile(stampPath, nil, outputMode)
}
