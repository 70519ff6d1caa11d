"""A report as one HTML page, with no script and nothing to fetch."""

import re
from base64 import b64encode
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from plumbfit.diagnosis.diagnosis import Diagnosis
from plumbfit.findings.catalogue import kinds
from plumbfit.findings.finding import gravest_first
from plumbfit.findings.wording import printable
from plumbfit.model.fitted import Model
from plumbfit.report.figures import outline
from plumbfit.report.plots.canvas import Plot


def html(result: Model | Diagnosis) -> str:
    templates = Environment(
        loader=PackageLoader(__name__.rpartition(".")[0]),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"image": _image, "unbroken": _unbroken}
    templates.globals["zip"] = zip
    page = outline(result)
    return templates.get_template("page.html").render(
        page=page,
        findings=gravest_first(page.findings),
        meanings={kind.code: kind.meaning for kind in kinds()},
        version=version("plumbfit"),
    )


def _as_text(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def _unbroken(sentence: str) -> Markup:
    """A browser would end a line at the hyphen of an option, or of an exponent."""
    pattern = r"--[a-z-]{1,20}|\b\d(\.\d{1,9})?e-\d{1,3}"
    return Markup(re.sub(pattern, r'<span class="whole">\g<0></span>', str(escape(printable(sentence)))))


def _image(figure: Plot) -> Markup:
    """As an image, an SVG can neither run a script nor share an id with another."""
    svg = re.sub(r"font-family: [^;\"]*", "font-family: system-ui, sans-serif", figure._repr_svg_())
    return Markup("data:image/svg+xml;base64,{}").format(b64encode(svg.encode()).decode())
