"""A chain's plan, for people, programs and notebooks."""

import dataclasses
import html
import json
from typing import Any


@dataclasses.dataclass(frozen=True, repr=False)
class Plan:
    """A chain's passes, sizes and memory for one input. It prints as a table, and a notebook shows its page."""

    text: str
    json: str
    dot: str
    html: str

    @property
    def passes(self) -> list[dict[str, Any]]:
        """Each pass in order, with the keys of the JSON report."""
        return list(json.loads(self.json)["passes"])

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # In a frame of its own, where its styles and its script cannot reach the notebook.
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="width: 100%; height: 40em; border: 0" srcdoc="{page}"></iframe>'
