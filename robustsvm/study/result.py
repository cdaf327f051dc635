"""Result: the tidy tables that every metric, figure and report is a pure function of."""

import io
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from robustsvm.study.archive import Source, pack, unpack, write_atomically
from robustsvm.study.methods import Row
from robustsvm.study.metrics import metrics_table
from robustsvm.study.spec import Study

if TYPE_CHECKING:
    from robustsvm.study.verdict import Verdict


@dataclass(frozen=True)
class About:
    """The data and the software that a result or a model came from."""

    name: str
    kind: str
    classes: tuple[str, ...]
    features: int
    has_patients: bool
    digest: str
    credit: str
    caveat: str
    simulated: bool
    true_features: tuple[str, ...]
    notes: tuple[str, ...]
    versions: dict[str, str]
    seconds: float = 0.0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "About":
        values: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()
        }
        return cls(**values)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """docs/file-formats.md lists the columns. A table that the study did not ask for is empty."""

    study: Study
    about: About
    samples: pd.DataFrame = field(default_factory=pd.DataFrame)
    dropped: pd.DataFrame = field(default_factory=pd.DataFrame)
    predictions: pd.DataFrame = field(default_factory=pd.DataFrame)
    fits: pd.DataFrame = field(default_factory=pd.DataFrame)
    trials: pd.DataFrame = field(default_factory=pd.DataFrame)
    rho_curve: pd.DataFrame = field(default_factory=pd.DataFrame)
    loadings: pd.DataFrame = field(default_factory=pd.DataFrame)
    mean_spectra: pd.DataFrame = field(default_factory=pd.DataFrame)
    coefficients: pd.DataFrame = field(default_factory=pd.DataFrame)
    values: pd.DataFrame = field(default_factory=pd.DataFrame)
    paths: pd.DataFrame = field(default_factory=pd.DataFrame)
    criteria: pd.DataFrame = field(default_factory=pd.DataFrame)
    stress: pd.DataFrame = field(default_factory=pd.DataFrame)
    permutations: pd.DataFrame = field(default_factory=pd.DataFrame)
    flattery: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return f"<Result on {self.about.name}: {self.verdict.sentences[0]}>"

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """One row for each method, variant and scenario, with 95% intervals."""
        return metrics_table(self.predictions, self.fits, self.about.classes)

    @cached_property
    def verdict(self) -> "Verdict":
        from robustsvm.study.verdict import judge

        return judge(self)

    @cached_property
    def entries(self) -> list[Row]:
        """The (method, variant) of each row of the comparison."""
        pairs = self.fits[["method", "variant"]].drop_duplicates()
        return list(pairs.itertuples(index=False, name=None))

    @cached_property
    def scenarios(self) -> list[str]:
        return self.fits["scenario"].unique().tolist()

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        found = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: table for name, table in found.items() if isinstance(table, pd.DataFrame)}

    @property
    def exports(self) -> dict[str, pd.DataFrame]:
        """The tables worth a CSV file of their own, by file name."""
        names = ("predictions", "coefficients", "stress", "permutations", "flattery", "dropped")
        tables = {"metrics": self.metrics, "differences": self.verdict.differences}
        tables |= {name: getattr(self, name) for name in names}
        return {name: table for name, table in tables.items() if len(table)}

    def to_bytes(self) -> bytes:
        members = {f"{name}.parquet": table.to_parquet() for name, table in self.tables.items()}
        members["study.toml"] = self.study.to_toml().encode()
        return pack("result", {"about": asdict(self.about), "tables": list(self.tables)}, members)

    def save(self, path: str | Path) -> None:
        write_atomically(path, self.to_bytes())

    @classmethod
    def open(cls, source: Source) -> "Result":
        with unpack(source, "result") as (manifest, archive):
            tables = {
                name: pd.read_parquet(io.BytesIO(archive.read(f"{name}.parquet")))
                for name in manifest["tables"]
            }
            study = Study.from_toml(archive.read("study.toml").decode())
            return cls(study, About.from_json(manifest["about"]), **tables)


def rows_of(table: pd.DataFrame, entry: Row, scenario: str | None = "clean") -> pd.DataFrame:
    """The rows of a Result's table that belong to one (method, variant) in one scenario."""
    if table.empty:
        return table
    chosen = (table["method"] == entry[0]) & (table["variant"] == entry[1])
    if scenario and "scenario" in table:
        chosen &= table["scenario"] == scenario
    return table[chosen]
