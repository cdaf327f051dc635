"""The registry of methods. It imports nothing heavy, so the command line can list them."""

from dataclasses import dataclass
from typing import Literal

Family = Literal["kernel", "sparse", "baseline"]
Row = tuple[str, str]  # a result's (method, variant)
# The gene paper scores on training samples, in two ways. Each is added to the variant's name.
ON_ALL_DATA, ON_SUBSAMPLES = ", all data", ", subsamples"


@dataclass(frozen=True)
class Method:
    """`learner` names a function (training, entries) -> one Fitted per entry.

    A robust method names the `ordinary` one that it has to beat.
    """

    title: str
    family: Family
    learner: str
    ordinary: str | None = None
    penalty: Literal["lasso", "adaptive", "scad"] = "lasso"


_SVM = "robustsvm.study.learners.svm:fit_svm"
_SVC = "robustsvm.study.learners.svc:fit_svc"
_SPARSE = "robustsvm.study.learners.sparse:fit_sparse"
_BASELINES = "robustsvm.study.learners.baselines"

METHODS = {
    "svm": Method("Deterministic SVM", "kernel", _SVM),
    "robust-svm": Method("Robust SVM", "kernel", _SVM, ordinary="svm"),
    "svc": Method("scikit-learn SVC", "kernel", _SVC),
    "lasso": Method("LASSO", "sparse", _SPARSE),
    "ad-lasso": Method("Adaptive LASSO", "sparse", _SPARSE, penalty="adaptive"),
    "aw-lasso": Method("SCAD-weighted LASSO", "sparse", _SPARSE, penalty="scad"),
    "dpd-lasso": Method("DPD-LASSO", "sparse", _SPARSE, "lasso"),
    "ad-dpd-lasso": Method("Adaptive DPD", "sparse", _SPARSE, "ad-lasso", "adaptive"),
    "aw-dpd-lasso": Method("SCAD-weighted DPD", "sparse", _SPARSE, "aw-lasso", "scad"),
    "lda": Method("LDA", "baseline", f"{_BASELINES}:fit_lda"),
    "pls-da": Method("PLS-DA", "baseline", f"{_BASELINES}:fit_pls"),
    "majority": Method("Majority class", "baseline", f"{_BASELINES}:fit_majority"),
}
SVM_COMPARISON = ("svm", "robust-svm", "svc")
LOGISTIC_COMPARISON = ("lasso", "dpd-lasso", "ad-lasso", "ad-dpd-lasso")
PAPER_METHODS = ("lasso", "ad-lasso", "aw-lasso", "ad-dpd-lasso", "aw-dpd-lasso")
PAPER_ALPHAS = (0.1, 0.3, 0.5, 0.7, 1.0)
KERNEL_TITLES = {
    "hom-linear": "homogeneous linear",
    "hom-quadratic": "homogeneous quadratic",
    "hom-cubic": "homogeneous cubic",
    "inhom-linear": "linear",
    "inhom-quadratic": "quadratic",
    "inhom-cubic": "cubic",
    "gaussian": "Gaussian",
}


@dataclass(frozen=True)
class Entry:
    """One row of a comparison: a method, with its kernel or α where the study fixes one."""

    method: str
    kernel: str | None = None
    alpha: float | Literal["tune"] | None = None

    @property
    def is_sparse(self) -> bool:
        return METHODS[self.method].family == "sparse"

    @property
    def variant(self) -> str:
        if self.alpha is not None:
            return "alpha=tuned" if self.alpha == "tune" else f"alpha={self.alpha:g}"
        return self.kernel or "default"


def bare(variant: str) -> str:
    return variant.removesuffix(ON_ALL_DATA).removesuffix(ON_SUBSAMPLES)


def is_held_out(variant: str) -> bool:
    return variant == bare(variant)


def title_of(method: str, variant: str) -> str:
    """The name that people see for a row of a result."""
    parts = [
        KERNEL_TITLES.get(part, part.replace("alpha=tuned", "α tuned").replace("alpha=", "α = "))
        for part in variant.split(", ")
        if part != "default"
    ]
    return METHODS[method].title + (f" ({', '.join(parts)})" if parts else "")
