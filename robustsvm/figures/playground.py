"""The robust SVM on simulated points in a plane, like Figure 1 of the Raman paper."""

import numpy as np
import plotly.graph_objects as go

from robustsvm.arrays import Floats, Ints
from robustsvm.figures.style import GREY, finish, nth_colour, translucent
from robustsvm.svm.kernels import named_kernel
from robustsvm.svm.trainer import SVMFit, SVMTrainer

_STEPS = np.linspace(-3.2, 3.2, 100)


def toy_points(n_classes: int, overlap: float, per_class: int = 20) -> tuple[Floats, Ints]:
    """Interlocking arcs, one for each class."""
    rng = np.random.default_rng(1)
    codes = np.repeat(np.arange(n_classes), per_class)
    along = rng.uniform(0, 1, len(codes))
    points = (0.5 + 1.3 * along) * np.exp(1j * (2 * np.pi * codes / n_classes + 1.7 * along))
    return np.column_stack([points.real, points.imag]) + rng.normal(
        0, overlap, (len(codes), 2)
    ), codes


def playground(
    X: Floats, codes: Ints, kernel: str, nu: float, eta: float, norm: float
) -> tuple[go.Figure, SVMFit]:
    fit = SVMTrainer(X, codes, named_kernel(kernel, coef0=1.0, sigma=1.0)).fit(nu, eta, norm)
    plane = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
    raw = fit.expansion.decision(plane) + fit.expansion.intercepts
    figure, binary = go.Figure(), raw.shape[1] == 1
    for number, values in enumerate(raw.T):
        gamma, (own, others) = fit.gamma[number], fit.omega[number]
        colour = GREY if binary else nth_colour(number)
        surfaces = [
            ("Boundary", fit.expansion.intercepts[number], "solid", 3),
            ("Shifted surface S₁", gamma - 1 + own, "dot", 1.5),
            ("Shifted surface S₋₁", gamma + 1 - others, "dash", 1.5),
        ]
        for name, level, dash, width in surfaces if np.ptp(values) > 0 else ():
            figure.add_contour(
                x=_STEPS,
                y=_STEPS,
                z=(values - level).reshape(len(_STEPS), -1).astype(np.float32),
                contours={"start": 0, "end": 0, "coloring": "none"},
                name=name,
                legendgroup=name,
                line={"color": colour, "dash": dash, "width": width},
                showlegend=number == 0,
                hoverinfo="skip",
            )
    for code in range(codes.max() + 1):
        points, colour = X[codes == code], nth_colour(code)
        outlines = (points[:, None] + eta * _unit_ball(norm)).reshape(-1, 2)
        figure.add_scatter(
            x=outlines[:, 0],
            y=outlines[:, 1],
            mode="lines",
            line={"color": translucent(colour, 0.5), "width": 1},
            fill="toself",
            fillcolor=translucent(colour, 0.12),
            showlegend=False,
            hoverinfo="skip",
        )
        figure.add_scatter(
            x=points[:, 0],
            y=points[:, 1],
            mode="markers",
            marker={"color": colour, "size": 7},
            name=f"Class {'ABC'[code]} (simulated)",
            hoverinfo="skip",
        )
    limits = {
        "range": [_STEPS[0], _STEPS[-1]],
        "constrain": "domain",
        "showgrid": False,
        "zeroline": False,
    }
    figure.update_xaxes(**limits).update_yaxes(**limits, scaleanchor="x")
    return finish(figure, "Feature 1", "Feature 2", 600), fit


def _unit_ball(norm: float) -> Floats:
    """The outline of an ℓp ball, then a gap that parts it from the next one."""
    turn = np.linspace(0, 2 * np.pi, 33)
    directions = np.column_stack([np.cos(turn), np.sin(turn)])
    outline = directions / np.linalg.norm(directions, norm, axis=1, keepdims=True)
    return np.vstack([outline, [np.nan, np.nan]])
