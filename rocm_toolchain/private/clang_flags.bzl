"""What the C and the HIP toolchain both tell clang."""

visibility("//...")

CLANG_ENV = {
    # Huge pages and fewer trips to the kernel for memory save a seventh of a large compile.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864",
    # clang would otherwise search the host for programs that it misses.
    "PATH": "/dev/null",
}

# The wrappers need -no-canonical-prefixes: clang must start its helpers through them.
DRIVER_FLAGS = ["-no-canonical-prefixes", "--no-default-config", "--target=x86_64-linux-gnu"]

REPRODUCIBLE_COMPILE_FLAGS = [
    "-ffile-compilation-dir=.",
    "-Wno-builtin-macro-redefined",
    '-D__DATE__="redacted"',
    '-D__TIME__="redacted"',
    '-D__TIMESTAMP__="redacted"',
]

LINK_FLAGS = ["-fuse-ld=lld", "-Wl,--build-id=sha1", "-Wl,-z,noexecstack,-z,relro,-z,now"]
