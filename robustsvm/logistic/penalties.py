"""The weight of each feature in the penalty, and the λ values worth trying."""

from typing import Literal

import numpy as np

from robustsvm.arrays import Floats

Penalty = Literal["adaptive", "lasso", "scad"]

_SCAD_A = 3.7
# With weights of zero, a few genes separate the classes and no finite optimum exists.
_SCAD_FLOOR = 0.1
_UNSELECTED = 10.0
_GRID_SIZE = 30
_DEPTHS = {"lasso": 0.01, "adaptive": 0.002, "scad": 0.01}


def penalty_weights(penalty: Penalty, pilot: Floats, lambdas: Floats) -> Floats:
    """Weights per column, or per λ and column, from the sizes |β̃| of the pilot's slopes."""
    if penalty == "scad":
        reach = _SCAD_A * lambdas[:, None]
        shares = np.divide(pilot, reach, out=np.ones((len(lambdas), len(pilot))), where=reach > 0)
        return np.clip((1 - shares) * _SCAD_A / (_SCAD_A - 1), _SCAD_FLOOR, 1.0)
    if penalty == "lasso" or not pilot.any():
        return np.ones(len(pilot))
    return 1 / np.where(pilot > 0, pilot, pilot[pilot > 0].min() / _UNSELECTED)


def lambda_grid(penalty: Penalty, pilot: Floats, null_gradient: Floats, tall: bool) -> Floats:
    """From the λ that just empties the model downwards, evenly on a log scale.

    The grid goes further for a `tall` table, whose many samples need little penalty.
    """
    if penalty == "scad":
        on_ramp = ((_SCAD_A - 1) * null_gradient + pilot) / _SCAD_A
        entries = np.clip(on_ramp, null_gradient, null_gradient / _SCAD_FLOOR)
    else:
        entries = null_gradient / penalty_weights(penalty, pilot, np.empty(0))
    depth = _DEPTHS[penalty] / (10 if tall else 1)
    return (entries.max(initial=0.0) or 1.0) * np.geomspace(1, depth, _GRID_SIZE)
