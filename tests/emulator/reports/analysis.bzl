"""Tests of a compile's arguments under the flags that choose line tables."""

load("//tests/hip/analysis:asserts.bzl", "make_command_test")

visibility("private")

_OPTIMISED = {"//command_line_option:compilation_mode": "opt"}

all_lines_test = make_command_test(_OPTIMISED | {"line_tables": "all"})
no_lines_test = make_command_test({"line_tables": "none"})
optimised_test = make_command_test(_OPTIMISED)
