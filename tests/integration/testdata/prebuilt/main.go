// Command main prints what the attention library was built for.
package main

import "C"

import (
	"fmt"

	"github.com/rules-rocm/rules_rocm/go/flashattn"
)

func main() {
	fmt.Println("Go has kernels for", flashattn.Architectures())
}
