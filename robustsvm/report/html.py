"""Rendering reports. Plotly's script is inlined, so a report needs no network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from robustsvm.figures.focus import robust_first
from robustsvm.figures.glossary import GLOSSARY
from robustsvm.figures.panels import SECTIONS, Content
from robustsvm.figures.tables import data_title, task_title
from robustsvm.report.methods_text import methods_paragraph, references
from robustsvm.study.methods import title_of
from robustsvm.study.result import Result

_MOST_ROWS = 200


@dataclass(frozen=True)
class Item:
    title: str
    content: Content
    caption: str = ""


def report(result: Result) -> str:
    about, samples, paragraph = result.about, result.samples, methods_paragraph(result)
    sections = {}
    for section in SECTIONS:
        if entries := section.entries(result):
            entry = robust_first(entries)
            sections[section.title] = [
                Item(
                    panel.title + (f": {title_of(*entry)}" if panel.focused else ""),
                    content,
                    panel.caption,
                )
                for panel in section.panels
                if (content := panel.content(result, entry)) is not None
            ]
    counts = samples.groupby("label").agg(
        Samples=("label", "size"), Patients=("patient", "nunique")
    )
    return page(
        f"{data_title(about)}: {task_title(result)}",
        result.verdict.sentences,
        {
            "Data": [
                Item("Classes", counts.rename_axis("Class").reset_index(), " ".join(about.notes))
            ]
        }
        | sections,
        methods=paragraph,
        references=references(paragraph) + ([f"Data: {about.credit}"] if about.credit else []),
        provenance={
            "Seed": result.study.seed,
            "Data digest (SHA-256)": about.digest,
            "Versions": ", ".join(f"{name} {number}" for name, number in about.versions.items()),
        },
        study=result.study.to_toml(),
    )


def page(
    title: str, sentences: Sequence[str], sections: Mapping[str, Sequence[Item]], **more: Any
) -> str:
    environment = Environment(loader=PackageLoader("robustsvm.report", "."), autoescape=True)
    return environment.get_template("template.html").render(
        title=title,
        sentences=sentences,
        sections={
            name: [_shown(item) for item in items] for name, items in sections.items() if items
        },
        glossary=GLOSSARY,
        plotly=get_plotlyjs(),
        **more,
    )


def _shown(item: Item) -> dict[str, Any]:
    shown: dict[str, Any] = {"title": item.title, "caption": item.caption}
    if isinstance(item.content, pd.DataFrame):
        rows = item.content.head(_MOST_ROWS).to_numpy().tolist()
        return shown | {
            "header": list(item.content),
            "rows": rows,
            "more": len(item.content) - len(rows),
        }
    return shown | {"figure": item.content.update_layout(template="plotly_white").to_json()}
