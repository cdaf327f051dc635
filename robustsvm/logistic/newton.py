"""Active-set Newton steps for the penalised DPD loss on a few candidate columns.

With the signs of the non-zero coefficients fixed the objective is smooth, so a step is one solve
with a Cholesky factor. The factor is kept from one λ to the next until the curvature has drifted.
"""

import numpy as np

from robustsvm.arrays import Floats
from robustsvm.logistic import cholesky
from robustsvm.logistic.columns import combine, kernel, products
from robustsvm.logistic.loss import margin_terms
from robustsvm.logistic.workspace import Workspace

# The optimality conditions hold to this share of each column's penalty...
KKT_TOLERANCE = 1e-4
# ...and a further Newton step would gain less than this share of the objective.
_GAIN_TOLERANCE = 1e-9
_MAX_STEPS = 1000
_MAX_DRIFT = 0.15
_MAX_HALVINGS = 100


@kernel
def _evaluate(w: Workspace, coef: Floats, penalty: Floats) -> float:
    """The objective at `coef`. Leaves the loss's derivatives there in the workspace."""
    margins, objective, count = w.margins, 0.0, 0
    for j in range(len(coef)):
        objective += penalty[j] * abs(coef[j])
        w.listed[count] = j
        count += coef[j] != 0.0
    combine(w.columns, w.listed, count, coef, margins)
    for i in range(len(margins)):
        loss, slope, curvature = margin_terms(margins[i], w.alpha)
        objective += w.shares[i] * loss
        w.slopes[i] = w.shares[i] * slope
        w.curvature[i] = w.shares[i] * curvature
    return objective


@kernel
def _drift(w: Workspace) -> tuple[float, float]:
    """The factor by which the curvature has grown since factoring, and the share unexplained."""
    now = then = 1e-300
    for i in range(len(w.curvature)):
        now += w.curvature[i]
        then += w.factored[i]
    growth, unexplained = now / then, 0.0
    for i in range(len(w.curvature)):
        unexplained += abs(w.curvature[i] - growth * w.factored[i])
    return growth, unexplained / now


@kernel
def _enter(w: Workspace, size: int, column: int, direction: float) -> bool:
    """Put `column` at place `size` of the factor. Returns whether it is independent there."""
    w.active[size] = column
    w.signs[column] = 1.0 if direction > 0 else -1.0
    return cholesky.append(w.factor, size, w.columns, w.active, w.factored, w.scratch)


@kernel
def _cover(w: Workspace, size: int, coef: Floats) -> int:
    """Bring the intercept and every non-zero coefficient into the factor; from scratch if empty."""
    if size == 0:
        for i in range(len(w.curvature)):
            w.factored[i] = w.curvature[i]
        for j in range(len(coef)):
            w.signs[j] = 0.0
    for j in range(len(coef)):
        if w.signs[j] == 0.0 and (coef[j] != 0.0 or j == 0) and size < len(w.active):
            _enter(w, size, j, coef[j])
            size += 1
        elif coef[j] * w.signs[j] < 0.0:
            w.signs[j] = -w.signs[j]
    return size


@kernel
def _admit(w: Workspace, size: int, penalty: Floats) -> int:
    """Let in the columns that break their optimality condition most."""
    count = 0
    for j in range(len(penalty)):
        w.listed[count] = j
        count += w.signs[j] == 0.0
    products(w.columns, w.listed, count, w.slopes, w.gradient)
    most = min(size + 4 + size // 4, len(w.active))
    while size < most:
        worst, excess = -1, 1.0 + KKT_TOLERANCE
        for k in range(count):
            limit = penalty[w.listed[k]] + 1e-200
            if abs(w.gradient[k]) > excess * limit:
                worst, excess = k, abs(w.gradient[k]) / limit
        if worst < 0:
            break
        j, pull = w.listed[worst], -w.gradient[worst]
        w.gradient[worst] = 0.0
        independent = _enter(w, size, j, pull)
        w.pull[size] = pull - w.signs[j] * penalty[j]
        if independent:
            size += 1
        elif w.signs[j] * _own_pull(w, size) > KKT_TOLERANCE * abs(pull) / 10:
            return size + 1  # it will push another column out
        else:
            w.signs[j] = 0.0  # a duplicate, say, of a column that is already in
    return size


@kernel
def _own_pull(w: Workspace, place: int) -> float:
    """The pull on the column at `place` that would remain once those before it had settled."""
    for k in range(place + 1):
        w.step[k] = w.pull[k]
    cholesky.forward(w.factor, place + 1, w.step)
    return w.step[place] * w.factor[place, place]


@kernel
def _set_pull(w: Workspace, size: int, penalty: Floats) -> bool:
    """Fill `pull`, and say whether the active columns meet their optimality conditions."""
    products(w.columns, w.active, size, w.slopes, w.pull)
    optimal = True
    for k in range(size):
        j = w.active[k]
        w.pull[k] = -w.pull[k] - w.signs[j] * penalty[j]
        optimal &= penalty[j] == 0.0 or abs(w.pull[k]) <= KKT_TOLERANCE * penalty[j]
    return optimal


@kernel
def _aim(w: Workspace, size: int, penalty: Floats, growth: float) -> tuple[int, float]:
    """Move `target` to the quadratic model's minimum, dropping columns as they reach zero.

    Returns the factor's new size and twice the gain that the model predicts.
    """
    gain = 0.0
    while True:
        for k in range(size):
            w.step[k] = w.pull[k] / growth
        decrement = growth * cholesky.solve(w.factor, size, w.step)
        reach, blocker = 1.0, -1
        for k in range(size):
            j = w.active[k]
            if penalty[j] > 0.0 and w.signs[j] * (w.target[j] + reach * w.step[k]) < 0.0:
                reach, blocker = max(-w.target[j] / w.step[k], 0.0), k
        for k in range(size):
            w.target[w.active[k]] += reach * w.step[k]
            w.pull[k] *= 1.0 - reach
        gain += decrement * reach * (2.0 - reach)
        if blocker < 0:
            return size, gain
        w.target[w.active[blocker]] = w.signs[w.active[blocker]] = 0.0
        cholesky.delete(w.factor, size, blocker)
        size -= 1
        for k in range(blocker, size):
            w.active[k], w.pull[k] = w.active[k + 1], w.pull[k + 1]


@kernel
def _search(w: Workspace, coef: Floats, penalty: Floats, objective: float) -> tuple[float, float]:
    """Move `coef` towards `target`, halving until the objective does not rise."""
    length = 1.0
    for halving in range(_MAX_HALVINGS + 1):
        for j in range(len(coef)):
            coef[j] = w.target[j] * length + w.origin[j] * (1.0 - length) if length else w.origin[j]
        reached = _evaluate(w, coef, penalty)
        if reached <= objective * (1.0 + 1e-14):
            break
        length = length / 2 if halving < _MAX_HALVINGS - 1 else 0.0
    return reached, length


@kernel
def _minimise(
    w: Workspace, size: int, coef: Floats, penalty: Floats, objective: float
) -> tuple[int, float, bool]:
    """Descend in place from `coef`, which was evaluated last.

    Returns the factor's size, the objective, and whether it converged.
    """
    length = gain = 1.0
    for steps in range(_MAX_STEPS):
        growth, drift = _drift(w)
        if size == 0 or drift > _MAX_DRIFT or length < 1.0 or steps % 12 == 11:
            size, growth = 0, 1.0
        size = covered = _cover(w, size, coef)
        optimal = _set_pull(w, size, penalty)
        if optimal or steps % 4 == 0:
            size = _admit(w, size, penalty)
        complete = size == covered
        for j in range(len(coef)):
            w.origin[j] = w.target[j] = coef[j]
        size, gain = _aim(w, size, penalty, growth)
        gain /= objective + 1e-6  # separable classes drive an unpenalised objective to zero
        if optimal and gain < (_GAIN_TOLERANCE if complete else _GAIN_TOLERANCE**2):
            return size, objective, True
        objective, length = _search(w, coef, penalty, objective)
    # A tiny penalty can be lost in the gradient's rounding, and then only the gain can tell.
    return size, objective, gain < _GAIN_TOLERANCE


@kernel
def _guess(
    w: Workspace, coefs: Floats, lambdas: Floats, row: int, penalty: Floats, ceiling: float
) -> float:
    """Start `row` on the line through the two solutions before it. Returns the objective there.

    A guess above `ceiling` has overshot a jump of the path, and gives way to the last solution.
    """
    ahead = 0.0
    if row >= 2 and lambdas[row - 2] > lambdas[row - 1] > lambdas[row] > 0.0:
        behind = np.log(lambdas[row - 2] / lambdas[row - 1])
        ahead = min(np.log(lambdas[row - 1] / lambdas[row]) / behind, 1.0)
    while True:
        for j in range(coefs.shape[1]):
            last = coefs[row - 1, j]
            guess = last + ahead * (last - coefs[max(row - 2, 0), j])
            coefs[row, j] = guess if guess * last > 0.0 else 0.0
        objective = _evaluate(w, coefs[row], penalty)
        if objective <= ceiling or ahead == 0.0:
            return objective
        ahead = 0.0


@kernel
def descend(
    w: Workspace,
    size: int,
    lambdas: Floats,
    penalties: Floats,
    coefs: Floats,
    slopes: Floats,
    follow: bool,
) -> tuple[int, bool]:
    """Solve the last len(penalties) rows of `coefs` in place, and fill their rows of `slopes`.

    With `follow`, each row starts from those above it; otherwise from its own values. `size` is
    that of the workspace's factor. Returns its new size, and whether every row converged.
    """
    first, all_converged = len(coefs) - len(penalties), True
    objective = _evaluate(w, coefs[first - 1], penalties[0]) if first > 0 else 0.0
    for k in range(len(penalties)):
        row, penalty = first + k, penalties[k]
        if follow and row > 0:
            objective = _guess(w, coefs, lambdas, row, penalty, objective)
        else:
            objective = _evaluate(w, coefs[row], penalty)
        size, objective, converged = _minimise(w, size, coefs[row], penalty, objective)
        all_converged &= converged
        for i in range(len(w.slopes)):
            slopes[k, i] = w.slopes[i]
    return size, all_converged
