"""The report: one self-contained HTML file, with its figures beside it."""

import base64
import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

import gpunet
from gpunet.data.nouns import Nouns
from gpunet.references import cited_in
from gpunet.report.images import Figure, rendered
from gpunet.report.maps.scene import Scene
from gpunet.report.maps.script_data import MOST_NODES, script_data
from gpunet.report.tables import MOST_ROWS, Table

_ROWS_IN_A_NOTEBOOK = 8


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    facts: Sequence[str]  # A few words each, to go under the title.
    scene: Scene | None  # It takes the place of the figure that is named "map".
    findings: Mapping[str, Sequence[str]]  # By topic.
    figures: Sequence[Figure]
    tables: Sequence[Table]
    diagnostics: Sequence[str]
    methods: str
    account: Sequence[str]
    nouns: Nouns

    def write(self, folder: Path, formats: Sequence[str] = ()) -> None:
        """Write report.html, and each figure as SVG and in these further formats."""
        (folder / "figures").mkdir()
        images = []
        for figure in self.figures:
            files = rendered(figure, list(dict.fromkeys(["svg", *formats])))
            for suffix, content in files.items():
                (folder / "figures" / f"{figure.name}.{suffix}").write_bytes(content)
            if not (self.scene and figure.name == "map"):
                images.append((figure, _data_url(files["svg"])))
        html = _template("report.html").render(
            page=self,
            map=script_data(self.scene) if self.scene else None,
            images=images,
            tables=[(table, table.script_data(self.nouns)) for table in self.tables],
            references=cited_in(self.methods),
            most_rows=MOST_ROWS,
            most_nodes=MOST_NODES,
        )
        (folder / "report.html").write_text(html, "utf-8")

    def notebook_html(self) -> str:
        """The findings, the first figure and the first rows, with no script."""
        tables = [(table.title, table.in_reading_order().head(_ROWS_IN_A_NOTEBOOK)) for table in self.tables]
        return _template("notebook.html").render(
            page=self,
            images=[(figure, _data_url(rendered(figure)["svg"])) for figure in self.figures[:1]],
            tables=[
                (title, rows.to_html(index=False, border=0, float_format="{:.4g}".format)) for title, rows in tables
            ],
        )


@functools.cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.PackageLoader("gpunet.report")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["flags_unbroken"] = _flags_unbroken
    return environment.get_template(name, globals={"version": gpunet.__version__})


def _flags_unbroken(text: str) -> Markup:
    """Else a line could end after the dashes of an option."""
    return Markup(re.sub(r"--[a-z][a-z-]+", r'<span class="flag">\g<0></span>', str(escape(text))))


def _data_url(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
