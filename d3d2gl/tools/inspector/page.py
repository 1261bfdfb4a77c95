"""Puts a recording, its viewer and their style into one file."""

import base64
import hashlib
import json
from importlib import resources
from string import Template
from typing import Any

_SCRIPTS = "pictures text details states shaders pixel geometry vertices calls stage address viewer".split()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


def render_page(application: str, recording: dict[str, Any]) -> str:
    """The user's text is only ever data: the viewer shows it as text, and the page's policy runs no other script."""
    data = json.dumps(recording | {"application": application}, separators=(",", ":"))
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        data=data.replace("<", r"\u003c"),  # Nothing else can end the element, or open a comment in it.
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
