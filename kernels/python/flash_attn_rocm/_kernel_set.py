"""Which calls a set of kernels serves. It needs no PyTorch, since //tools/pip uses it too."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

DTYPES = ("bf16", "fp16")
# A set may have these for one of its head sizes alone, as "dropout@64".
_SIZED_FEATURES = frozenset(["alibi", "dropout", "softcap"])


def _tile(head_dim: int) -> int:
    """Returns the largest head size that the kernels for this one serve."""
    return max(32, 1 << (head_dim - 1).bit_length())


@dataclasses.dataclass(frozen=True)
class Need:
    """The calls of one kind of attention layer."""

    head_dim: int
    features: frozenset[str]
    dtypes: tuple[str, ...]  # Any one of these will do.

    def __str__(self) -> str:
        kind = [" or ".join(self.dtypes), f"head size {self.head_dim}", *sorted(self.features)]
        return ", ".join(kind)


@dataclasses.dataclass(frozen=True)
class KernelSet:
    """The attributes of a flash_attention_library."""

    archs: tuple[str, ...] = ()
    dtypes: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    head_dims: tuple[int, ...] = ()

    @classmethod
    def of(cls, attributes: Mapping[str, Any]) -> KernelSet:
        """Sorts the attributes, and ignores any other keys."""
        names = (field.name for field in dataclasses.fields(cls))
        return cls(*(tuple(sorted(set(attributes.get(name, ())))) for name in names))

    @classmethod
    def exactly_for(cls, needs: Iterable[Need]) -> KernelSet:
        """Returns the smallest set that has each need's own head size, and all of its types."""
        found = cls()
        for need in needs:
            found = found._with(need.dtypes, need.features, need.head_dim)
        return found._shortened()

    def needs(self) -> list[Need]:
        """Returns the calls that the set was declared for."""
        return [
            Need(size, self.features_at(size), (dtype,))
            for dtype in self.dtypes
            for size in self.head_dims
        ]

    def features_at(self, head_dim: int) -> frozenset[str]:
        parts = (feature.partition("@") for feature in self.features)
        return frozenset(name for name, _, size in parts if size in ("", str(head_dim)))

    def serves(self, need: Need) -> bool:
        return not set(need.dtypes).isdisjoint(self.dtypes) and any(
            need.features <= self.features_at(size) for size in self._sizes_for(need)
        )

    def including(self, *needs: Need) -> KernelSet:
        """Returns this set with the least that makes it serve the needs too."""
        found = self
        for need in needs:
            dtypes = need.dtypes[:1] if set(need.dtypes).isdisjoint(found.dtypes) else ()
            sized = need.features & _SIZED_FEATURES
            fitting = found._sizes_for(need)
            complete = [size for size in fitting if sized <= found.features_at(size)]
            found = found._with(dtypes, need.features, min(complete or fitting or [need.head_dim]))
        return found._shortened()

    def additions_to(self, smaller: KernelSet) -> str:
        """Words what to add to the attributes of `smaller`."""
        before = dataclasses.asdict(smaller)
        return " and ".join(
            f'"{value}" to {name}' if isinstance(value, str) else f"{value} to {name}"
            for name, values in dataclasses.asdict(self).items()
            for value in values
            if value not in before[name]
        )

    def pip_options(self) -> list[str]:
        settings = dataclasses.asdict(self).items()
        pairs = (("-C", f"{name}={','.join(map(str, values))}") for name, values in settings)
        return [word for pair in pairs for word in pair]

    def _sizes_for(self, need: Need) -> list[int]:
        return [size for size in self.head_dims if _tile(size) >= need.head_dim]

    def _with(self, dtypes: Iterable[str], features: frozenset[str], head_dim: int) -> KernelSet:
        new = features - self.features_at(head_dim)
        added = (f"{name}@{head_dim}" if name in _SIZED_FEATURES else name for name in new)
        return KernelSet.of(
            {
                "archs": self.archs,
                "dtypes": (*self.dtypes, *dtypes),
                "features": (*self.features, *added),
                "head_dims": (*self.head_dims, head_dim),
            }
        )

    def _shortened(self) -> KernelSet:
        """Names a feature that every head size has only once."""
        common = frozenset.intersection(*map(self.features_at, self.head_dims))
        others = {name for name in self.features if name.partition("@")[0] not in common}
        return dataclasses.replace(self, features=tuple(sorted(common | others)))
