"""The scripts, styles and PDF button that each page gets."""

import os
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def add_static_folder(app: Sphinx, config: Config) -> None:
    static = Path(__file__).with_name("static")
    config.html_static_path.append(str(static))
    # Or browsers ask for one at the host's root, which may not be the book's.
    config.html_favicon = str(static / "favicon.svg")


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Jupyter Book always adds Thebe, whose unused scripts throw on every page."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if "thebe" not in f"{script.filename}{script.attributes}".lower()
    ]


def add_pdf_button(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if app.config.book_pdf:
        button = {
            "type": "link",
            "url": context["pathto"](Path(app.config.book_pdf).name, resource=True),
            "tooltip": "The whole book as a PDF",
            "icon": "fas fa-book",
            "label": "book-pdf-button",
        }
        context["header_buttons"].append(button)


def copy_pdf(app: Sphinx, error: Exception | None) -> None:
    if app.config.book_pdf and app.builder.format == "html" and not error:
        shutil.copy(app.config.book_pdf, app.outdir)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_static_folder)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.add_config_value("book_pdf", os.environ.get("PCABOOK_PDF", ""), "html")
    app.connect("html-page-context", add_pdf_button, priority=900)
    app.connect("build-finished", copy_pdf)
    app.add_css_file("book.css", priority=900)
    for script in ("explore.js", "folds.js"):
        app.add_js_file(script, loading_method="defer")
