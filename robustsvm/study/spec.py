"""Study: a frozen, validated description of one comparison."""

import math
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import Field, ValidationError, ValidationInfo, field_validator, model_validator

from robustsvm.errors import InputError
from robustsvm.preprocess.settings import PUBLISHED_SPECTRA, SpectraSettings
from robustsvm.settings import Settings
from robustsvm.study.methods import (
    KERNEL_TITLES,
    LOGISTIC_COMPARISON,
    METHODS,
    SVM_COMPARISON,
    Entry,
)

FORMAT = 1
Share = Annotated[float, Field(ge=0, le=0.4)]
Rate = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
StressKind = Literal["flips", "leverage", "noise", "spikes", "drift", "shift"]


class Preprocessing(Settings):
    """`spectra` is the per-spectrum chain; the rest is learned inside each training fold."""

    spectra: SpectraSettings | None = None
    components: Annotated[int, Field(ge=1)] | Literal["auto", "off"] = "auto"
    average: bool = False
    replicate_scaling: Literal["auto", "on", "off"] = "auto"
    screen: int = Field(default=2000, ge=1)


class Contamination(Settings):
    """Shares of the training patients, and the size of a leverage point in SDs."""

    leverage: Share = 0.05
    flips: Share = 0.05
    shift: Positive = 5.0


class Stress(Settings):
    """Each kind of damage rises in `steps` even steps, to `strength` times its usual maximum."""

    kinds: tuple[StressKind, ...] = Field(default=("flips", "leverage", "noise"), min_length=1)
    target: Literal["training", "new"] = "training"
    steps: int = Field(default=3, ge=1, le=10)
    strength: float = Field(default=1.0, gt=0, le=1.5)

    @model_validator(mode="after")
    def _flips_need_training(self) -> Self:
        if self.target == "new" and "flips" in self.kinds:
            raise ValueError("labels can be flipped in the training data only; leave out 'flips'")
        return self


class Study(Settings):
    """What to compare, and how. docs/api.md describes every field."""

    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    method: tuple[str, ...] = ()
    kernel: tuple[str, ...] = ()
    alpha: tuple[Annotated[float, Field(ge=0, le=1)] | Literal["tune"], ...] = ()
    protocol: Literal["held-out", "published"] = "held-out"
    cv: Annotated[int, Field(ge=2)] | Literal["lopo", "batch", "predefined"] = 5
    repeats: int = Field(default=1, ge=1, le=100)
    inner_cv: int = Field(default=3, ge=2, le=20)
    tuning: Literal["grid", "bayes"] = "grid"
    bayes_calls: int = Field(default=20, ge=4, le=200)
    nu: tuple[Positive, ...] = ()
    rho: tuple[Positive, ...] = ()
    norm: float | None = Field(default=None, ge=1, allow_inf_nan=True)
    lam: Literal["cv", "hgic"] | Positive | None = None
    class_weight: Literal["none", "balanced"] = "none"
    sensitivity: Rate | None = None
    specificity: Rate | None = None
    rho_curve: bool = False
    permutations: int = Field(default=0, ge=0, le=10_000)
    flattery: bool = False
    seed: int = Field(default=0, ge=0, lt=2**32)
    jobs: int | None = Field(default=None, ge=-1)
    preprocessing: Preprocessing = Preprocessing()
    contamination: Contamination | None = None
    stress: Stress | None = None

    def __init__(self, /, **fields: Any) -> None:
        if fields.get("protocol") == "published":
            fields.setdefault("cv", "lopo")
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise InputError(_plain(error)) from None

    @field_validator(
        "positive", "negative", "method", "kernel", "alpha", "nu", "rho", mode="before"
    )
    @classmethod
    def _one_or_many(cls, value: Any, info: ValidationInfo) -> list[Any]:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        values = list(value) if several else [] if value is None else [value]
        return [str(v) for v in values] if info.field_name in ("positive", "negative") else values

    @field_validator("method", "kernel")
    @classmethod
    def _known_names(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        known = METHODS if info.field_name == "method" else KERNEL_TITLES
        for name in names:
            if name.lower() not in known:
                raise ValueError(f"there is no {name!r}; choose from {', '.join(known)}")
        return tuple(name.lower() for name in names)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.sensitivity and self.specificity:
            raise ValueError("one threshold can aim for a sensitivity or a specificity, not both")
        if self.published and (self.stress or self.sensitivity or self.specificity):
            raise ValueError("stress tests and wanted rates need the held-out protocol")
        if self.repeats > 1 and self.cv in ("lopo", "predefined") and not self.stress:
            raise ValueError(f"{self.cv} folds are the same every time, so they have no repeats")
        return self

    @property
    def published(self) -> bool:
        return self.protocol == "published"

    @property
    def entries(self) -> list[Entry]:
        """The rows of the comparison: one for each method and each kernel or α given."""
        rows = []
        for name in self.method:
            method = METHODS[name]
            if method.family == "kernel" and self.kernel:
                rows += [Entry(name, kernel=kernel) for kernel in self.kernel]
            elif method.family == "sparse" and method.ordinary:
                rows += [Entry(name, alpha=alpha) for alpha in self.alpha or (0.5,)]
            else:
                rows.append(Entry(name))
        return list(dict.fromkeys(rows))

    def resolved(self, kind: str) -> Self:
        """This study with every default that depends on the data or the protocol spelled out."""
        genes = kind in ("counts", "expression")
        steps = self.preprocessing
        if kind == "spectra" and steps.spectra is None:
            steps = steps.replace(
                spectra=PUBLISHED_SPECTRA if self.published else SpectraSettings()
            )
        return self.replace(
            method=self.method or (LOGISTIC_COMPARISON if genes else SVM_COMPARISON),
            norm=self.norm or (math.inf if self.published else 2.0),
            lam=self.lam or ("hgic" if self.published else "cv"),
            preprocessing=steps,
        )

    def to_toml(self) -> str:
        return tomli_w.dumps({"format": FORMAT, **self.model_dump(exclude_none=True)})

    @classmethod
    def from_toml(cls, text: str) -> Self:
        try:
            fields = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"The study file is not valid TOML: {error}.") from None
        if not fields:
            raise InputError("The study file is empty.")
        version = fields.pop("format", FORMAT)
        if type(version) is not int or version < 1:
            raise InputError(f"The study's format must be a whole number from 1, not {version!r}.")
        if version > FORMAT:
            raise InputError("This study was written by a newer robustsvm. Upgrade to open it.")
        return cls(**fields)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls.from_toml(Path(path).read_text(encoding="utf-8-sig", errors="replace"))


def _plain(error: ValidationError) -> str:
    """The first faulty setting and what it may be, without pydantic's type names."""

    def setting(detail: Any) -> str:
        names = [part for part in detail["loc"] if isinstance(part, str) and part.isidentifier()]
        return ".".join(names)

    details = error.errors()
    name = setting(details[0])
    if details[0]["type"] == "extra_forbidden":
        return f"A study has no setting named {name!r}."
    reasons = [
        detail["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        for detail in details
        if setting(detail) == name
    ]
    return f"Cannot use {name or 'these settings'}: {', or '.join(dict.fromkeys(reasons))}."
