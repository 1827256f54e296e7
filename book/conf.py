"""Sphinx's settings. The notebooks arrive with their outputs; see `site.py`."""

import inspect
import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.inspect import stringify_signature
from traitlets import HasTraits

import trajseg_widgets

project = html_title = "trajseg-widgets"
release = trajseg_widgets.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx.ext.viewcode"]
exclude_patterns = ["_trees"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_ipywidgets_js = {}
nb_merge_streams = True
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"

autodoc_member_order = "bysource"
autodoc_typehints = "none"
add_module_names = False
# The docstrings put code between single backticks.
default_role = "literal"
napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]

html_theme = "furo"
html_show_copyright = html_show_sourcelink = html_copy_source = False
html_css_files, html_js_files = ["book.css"], ["book.js"]
mathjax_path = "mathjax/tex-svg-full.js"


def _as_plain_text(
    app: Sphinx, what: str, name: str, member: Any, options: Any, lines: list[str]
) -> None:
    """Escape what reStructuredText would misread in a docstring: |x|, and `code`s."""

    def escaped(found: re.Match[str]) -> str:
        if found["code"]:
            return found["code"] + "\\ " * found.string[found.end() :][:1].isalnum()
        return "\\|"

    is_example = False
    for number, line in enumerate(lines):
        is_example = bool(line) and (is_example or line.lstrip().startswith(">>>"))
        if not is_example:
            lines[number] = re.sub(r"(?P<code>`[^`]+`)|\|", escaped, line)


def _widget_signature(
    app: Sphinx, what: str, name: str, member: Any, *others: Any
) -> tuple[str, None] | None:
    """A widget's arguments, which traitlets hides behind a `__new__` that takes anything."""
    if not (isinstance(member, type) and issubclass(member, HasTraits)):
        return None
    _, *parameters = inspect.signature(member.__init__).parameters.values()
    return stringify_signature(inspect.Signature(parameters), show_annotation=False), None


def _script_for_live_cells(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    if 'class="live-cell"' in context.get("body", ""):
        app.add_css_file("python/page.css")
        app.add_js_file("python/page.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _script_for_live_cells)
    app.connect("autodoc-process-docstring", _as_plain_text)
    app.connect("autodoc-process-signature", _widget_signature)
