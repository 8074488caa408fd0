package hip

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	bundleMagic           = "__CLANG_OFFLOAD_BUNDLE__"
	compressedBundleMagic = "CCOB"
)

var errCutShort = errors.New("the image is cut short")

// checkImage refuses an image that ends before its headers say, since HIP takes no length and
// would read on.
func checkImage(image []byte) error {
	switch {
	case bytes.HasPrefix(image, []byte(elf.ELFMAG)):
		return checkCodeObject(image)
	case bytes.HasPrefix(image, []byte(bundleMagic)):
		return checkBundle(image)
	case bytes.HasPrefix(image, []byte(compressedBundleMagic)):
		return checkCompressedBundle(image)
	}
	return errors.New("the image is neither a code object nor an offload bundle")
}

func within(image []byte, offset, size uint64) bool {
	return offset <= uint64(len(image)) && size <= uint64(len(image))-offset
}

func checkCodeObject(image []byte) error {
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return fmt.Errorf("the image is cut short or damaged (%v)", err)
	}
	if file.Machine != elf.EM_AMDGPU {
		return fmt.Errorf("the image is for %v; compile it with --offload-device-only", file.Machine)
	}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_NOBITS && !within(image, section.Offset, section.FileSize) {
			return errCutShort
		}
	}
	for _, segment := range file.Progs {
		if !within(image, segment.Off, segment.Filesz) {
			return errCutShort
		}
	}
	return nil
}

func checkBundle(image []byte) error {
	rest := bytes.NewBuffer(image[len(bundleMagic):])
	var count uint64
	if binary.Read(rest, binary.LittleEndian, &count) != nil {
		return errCutShort
	}
	for range count {
		var entry struct{ Offset, Size, NameSize uint64 }
		if binary.Read(rest, binary.LittleEndian, &entry) != nil ||
			!within(image, entry.Offset, entry.Size) || entry.NameSize > uint64(rest.Len()) {
			return errCutShort
		}
		rest.Next(int(entry.NameSize))
	}
	return nil
}

func checkCompressedBundle(image []byte) error {
	var header struct {
		Magic           [4]byte
		Version, Method uint16
		Size            uint64
	}
	if _, err := binary.Decode(image, binary.LittleEndian, &header); err != nil {
		return errCutShort
	}
	switch header.Version {
	case 0, 1:
		return errors.New("the compressed bundle does not give its size; compile it with a newer clang")
	case 2:
		header.Size = uint64(uint32(header.Size))
	}
	if !within(image, 0, header.Size) {
		return errCutShort
	}
	return nil
}
