package codeobject

import (
	"bytes"
	"compress/zlib"
	"crypto/md5"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	// maxUnpackedSize bounds one compressed bundle, which is unpacked in memory, as the HIP runtime does.
	// The largest of rocPRIM's tests has 3.4 GB.
	maxUnpackedSize = 8 << 30

	methodZlib = 0
	methodZstd = 1
)

// compressedHeader is the union of the three header formats.
type compressedHeader struct {
	method                    uint16
	size, total, unpackedSize uint64 // Format 1 has no total, which counts the header too.
}

// decompress unpacks the compressed bundle that data starts with, takes the result's size from the
// allowance, and also returns the size that the bundle has in data.
func decompress(data []byte, allowance *uint64) ([]byte, int, error) {
	header, err := readCompressedHeader(data)
	if err != nil {
		return nil, 0, err
	}
	if header.unpackedSize > min(maxUnpackedSize, *allowance) {
		return nil, 0, fmt.Errorf("unpacks to %d bytes, over the limit of %d GiB a bundle, or %d MiB plus %d times the file's size in all",
			header.unpackedSize, maxUnpackedSize>>30, baseAllowance>>20, maxExpansion)
	}
	*allowance -= header.unpackedSize
	if header.total != 0 {
		if data, err = slice(data, 0, header.total); err != nil {
			return nil, 0, err
		}
	}
	hash, err := slice(data, header.size-8, 8)
	if err != nil {
		return nil, 0, err
	}
	stream := bytes.NewReader(data[header.size:])
	unpacked := make([]byte, header.unpackedSize)
	if err := unpack(header.method, stream, unpacked); err != nil {
		return nil, 0, fmt.Errorf("cannot unpack: %w", err)
	}
	if sum := md5.Sum(unpacked); !bytes.Equal(sum[:8], hash) {
		return nil, 0, errors.New("its checksum is wrong; the file is damaged")
	}
	if header.total == 0 {
		return unpacked, len(data) - stream.Len(), nil
	}
	return unpacked, len(data), nil
}

func readCompressedHeader(data []byte) (compressedHeader, error) {
	start, err := decode[struct{ Version, Method uint16 }](data, 4)
	if err != nil {
		return compressedHeader{}, err
	}
	switch start.Version {
	case 1:
		unpackedSize, err := decode[uint32](data, 8)
		return compressedHeader{start.Method, 20, 0, uint64(unpackedSize)}, err
	case 2:
		sizes, err := decode[[2]uint32](data, 8)
		return compressedHeader{start.Method, 24, uint64(sizes[0]), uint64(sizes[1])}, err
	case 3:
		sizes, err := decode[[2]uint64](data, 8)
		return compressedHeader{start.Method, 32, sizes[0], sizes[1]}, err
	}
	return compressedHeader{}, fmt.Errorf("has format %d, and only 1 to 3 are known; upgrade rules_rocm", start.Version)
}

// unpack fills out, and leaves stream just past the compressed bytes.
func unpack(method uint16, stream *bytes.Reader, out []byte) error {
	switch method {
	case methodZlib:
		reader, err := zlib.NewReader(stream)
		if err != nil {
			return err
		}
		if _, err := io.ReadFull(reader, out); err != nil {
			return err
		}
		if n, err := reader.Read(make([]byte, 1)); n != 0 || err != io.EOF {
			return errors.New("the stream does not end where the header says")
		}
		return nil
	case methodZstd:
		// Without concurrency, the decoder does not read ahead into the next bundle.
		reader, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxUnpackedSize))
		if err != nil {
			return err
		}
		defer reader.Close()
		_, err = io.ReadFull(reader, out)
		return err
	}
	return fmt.Errorf("unknown compression method %d", method)
}
