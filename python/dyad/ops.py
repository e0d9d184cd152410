"""Every op of the catalogue, under its own name and with its own meaning, as in `dyad.ops.Axpy(x, y, [2])`.

The manual's page on ops gives each one's formula and extra parameters.
"""

from typing import TYPE_CHECKING

from . import _catalogue, _core

__all__ = [name for name, _, _ in _core.OPS]

for _name, _, _extra_count in _core.OPS:
    _extras = f" Its extra parameters are the sequence `extras`, of length {_extra_count}." * (
        _extra_count > 0
    )
    _catalogue.define(__name__, _name, _name, f"Runs the op {_name}.{_extras}", takes_extras=_extra_count > 0)

if TYPE_CHECKING:
    from ._signatures import CatalogueOp

    def __getattr__(name: str) -> CatalogueOp: ...
