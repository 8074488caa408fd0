"""The architectures that have ready-made libraries, packages and wheels."""

visibility("//...")

READY_MADE_ARCHS = ["gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1151", "gfx1201"]
