"""Every op of the catalogue, under its own name and with its own meaning, as in `dyad.ops.Axpy(x, y, [2])`.

The manual's page on ops gives each one's formula and extra parameters.
"""

from typing import TYPE_CHECKING

from . import _catalogue, _core

__all__ = list(_core.OPS)
globals().update(_catalogue.define_all(__name__, _core.OPS, "Runs the op {}."))

if TYPE_CHECKING:
    from ._signatures import CatalogueOp

    def __getattr__(name: str) -> CatalogueOp: ...
