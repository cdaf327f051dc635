"""What the cleaning of spectra does. The descriptions are written to be shown as help."""

from typing import Literal, Self

from pydantic import Field, model_validator

from robustsvm.settings import Settings

MOST_POINTS = 20_000


class SpectraSettings(Settings):
    drop_bad: bool = Field(
        default=True,
        description="Drop spectra that are flat, saturated, or broken by zeros or a long gap.",
    )
    saturated_share: float = Field(
        default=0.05,
        gt=0,
        le=1,
        description="A spectrum is saturated if it stays at its maximum for this share of its "
        "points in a row.",
    )
    zero_share: float = Field(
        default=0.1,
        ge=0,
        le=1,
        description="A spectrum is dropped if more than this share of its points are zeros.",
    )
    zeros: Literal["dropouts", "all"] = Field(
        default="dropouts",
        description="Which zeros count. Dropouts are zeros in a spectrum that otherwise stays far "
        "above zero, so spectra that were baseline-corrected and clipped are kept.",
    )

    spikes: Literal["narrow", "whitaker-hayes", "off"] = Field(
        default="narrow",
        description="How to remove cosmic-ray spikes. Narrow replaces only what is too abrupt to "
        "be a Raman band. Whitaker–Hayes, the published rule, also cuts into sharp real bands.",
    )
    spike_threshold: float | None = Field(
        default=None,
        gt=0,
        description="How far a spike must stand out, in standard deviations of the noise. "
        "If unset, 5 for narrow and 3.5 for Whitaker–Hayes.",
    )

    crop_from: float | None = Field(
        default=None, description="The lowest wavenumber to keep. If unset, the lowest recorded."
    )
    crop_to: float | None = Field(
        default=None, description="The highest wavenumber to keep. If unset, the highest recorded."
    )
    n_points: int | None = Field(
        default=None,
        ge=2,
        le=MOST_POINTS,
        description="Interpolate onto this many evenly spaced points. If unset, the recorded "
        "points are kept.",
    )

    baseline: Literal["modpoly", "imodpoly", "arpls", "off"] = Field(
        default="imodpoly",
        description="How to remove fluorescence. ModPoly fits a polynomial under the bands, "
        "IModPoly also allows for noise, and arPLS follows a baseline of any shape but is slower.",
    )
    baseline_degree: int = Field(
        default=6, ge=0, le=15, description="The degree of the ModPoly or IModPoly polynomial."
    )
    baseline_tolerance: float = Field(
        default=1e-3,
        ge=1e-12,
        le=0.1,
        description="The polynomial is refitted until it changes by less than this share. A small "
        "value sinks ModPoly to the bottom of the noise, and takes longer.",
    )
    baseline_stiffness: float = Field(
        default=1e5,
        ge=1,
        le=1e12,
        description="The stiffness (λ) of the arPLS baseline. Raise it if broad bands vanish.",
    )

    smooth: bool = Field(default=False, description="Smooth with a Savitzky–Golay filter.")
    smooth_window: int = Field(
        default=9,
        ge=3,
        description="The filter's width in points, an odd number. Keep it under that of a band.",
    )
    smooth_degree: int = Field(
        default=3, ge=1, le=6, description="The degree of the filter's polynomial."
    )
    smooth_derivative: int = Field(
        default=0, ge=0, le=2, description="The derivative that the filter returns; 0 for none."
    )

    normalise: Literal["snv", "vector", "area", "off"] = Field(
        default="snv",
        description="How to even out overall intensity. SNV gives each spectrum mean 0 and "
        "standard deviation 1, vector gives it length 1, and area gives it area 1.",
    )

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.crop[0] >= self.crop[1]:
            raise ValueError("The crop must start at a lower wavenumber than it ends.")
        if self.smooth_window % 2 == 0 or self.smooth_window <= self.smooth_degree:
            raise ValueError("The smoothing window must be odd, and larger than the degree.")
        if self.smooth_derivative > self.smooth_degree:
            raise ValueError("The smoothing degree must be at least the order of the derivative.")
        return self

    @property
    def crop(self) -> tuple[float, float]:
        """The range to keep, infinite at an end that is not set."""
        return (
            float("-inf") if self.crop_from is None else self.crop_from,
            float("inf") if self.crop_to is None else self.crop_to,
        )


# Piazza et al. (2025), arXiv:2501.17904.
PUBLISHED_SPECTRA = SpectraSettings(
    saturated_share=0.1,
    zeros="all",
    spikes="whitaker-hayes",
    crop_from=400,
    crop_to=1600,
    n_points=991,
    baseline="modpoly",
    baseline_tolerance=1e-7,  # its authors iterate to 1e-11, which changes no spectrum visibly
)
