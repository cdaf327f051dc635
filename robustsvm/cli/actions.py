"""What inspect, compare, train and predict do."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from robustsvm.cli.inputs import Flags, dataset_from, given
from robustsvm.cli.terminal import print_table, progress_bar

if TYPE_CHECKING:
    from robustsvm.study.spec import Study

_MOST_CLASSES_LISTED = 20


def inspect(flags: Flags) -> None:
    data = dataset_from(flags)
    click.echo(f"{data.name}: {len(data)} samples × {data.X.shape[1]} features ({data.kind})")
    if data.y is not None:
        for label, count in sorted(Counter(data.y.tolist()).items())[:_MOST_CLASSES_LISTED]:
            patients = len(set(data.patients[data.y == label].tolist()))
            click.echo(f"  {label}: {count} samples of {patients} patients")
    for option, value in data.decisions.items():
        click.echo(f"{option}: {value or 'none'}")
    for note in filter(None, (*data.notes, data.caveat, data.credit)):
        click.echo(note)


def compare(flags: Flags, out: Path) -> None:
    from robustsvm.figures import tables
    from robustsvm.report.html import report
    from robustsvm.study.archive import require_writable, write_atomically
    from robustsvm.study.export import to_csv
    from robustsvm.study.runner import run

    study, data = _study_from(flags), dataset_from(flags)
    require_writable(out)
    with progress_bar("Comparing") as progress:
        result = run(
            study, data, jobs=flags["jobs"], scheduler=flags["scheduler"], progress=progress
        )
    result.save(out / "result.rsresult")
    write_atomically(out / "study.toml", result.study.to_toml().encode())
    for name, table in result.exports.items():
        write_atomically(out / f"{name}.csv", to_csv(table))
    write_atomically(out / "report.html", report(result).encode())
    click.echo(result.verdict)
    print_table(tables.metrics(result))
    click.echo(f"The report is {out / 'report.html'}")


def train(flags: Flags, out: Path) -> None:
    from robustsvm.study.archive import require_writable
    from robustsvm.study.model import train

    study, data = _study_from(flags), dataset_from(flags)
    _refuse_to_overwrite(out, flags)
    require_writable(out.parent)
    model = train(study, data)
    model.save(out)
    click.echo(f"Saved {model.title}, trained on {data.name}, as {out}")


def predict(model_file: Path, flags: Flags, out: Path) -> None:
    from robustsvm.figures.tables import validation
    from robustsvm.study.archive import write_atomically
    from robustsvm.study.export import to_csv
    from robustsvm.study.model import Model

    _refuse_to_overwrite(out, flags, model_file)
    model = Model.open(model_file)
    data = dataset_from(flags, model.read)
    prediction = model.predict(data)
    files = {out: prediction.samples}
    if data.groups is not None:
        files[out.with_name(f"{out.stem}-patients.csv")] = prediction.patients
    if len(prediction.metrics):
        files[out.with_name(f"{out.stem}-metrics.csv")] = prediction.metrics
        print_table(validation(prediction))
    for path, table in files.items():
        write_atomically(path, to_csv(table))
    click.echo("\n".join([*prediction.notes, f"Wrote {', '.join(map(str, files))}"]))


def _refuse_to_overwrite(out: Path, flags: Flags, *more: Path) -> None:
    inputs = [*flags["data"], flags["metadata"], flags.get("study"), *more]
    if out.resolve() in [Path(path).resolve() for path in inputs if path]:
        raise click.BadParameter(f"{out} is one of the inputs.", param_hint="--out")


def _study_from(flags: Flags) -> "Study":
    from robustsvm.study.spec import Study

    stated = {name: value for name, value in given(flags).items() if name in Study.model_fields}
    stated.pop("jobs", None)  # a study.toml then suits any machine
    base = dict(Study.open(flags["study"])) if flags["study"] else {}
    if "stress" in stated:
        stated["stress"] = dict(base.get("stress") or {}) | {"kinds": stated["stress"]}
    if flags["contaminate"]:
        stated["contamination"] = base.get("contamination") or {}
    return Study(**base | stated)
