"""The shipped models, and which model judges a language."""

from collections.abc import Sequence
from importlib.resources import files

from ..errors import ParyayError
from .files import POOLED, ModelFile


def shipped_models() -> list[ModelFile]:
    """Their file names say all that choosing one needs, so none is parsed."""
    models = []
    for file in sorted(files(__package__).joinpath("shipped").iterdir(), key=str):
        if file.name.endswith(".json"):
            language, method, classes = file.name.removesuffix(".json").split("-")
            models.append(ModelFile(language, method, int(classes), file.read_bytes()))
    return models


def select_model(
    models: Sequence[ModelFile], language: str, method: str, classes: int | None
) -> ModelFile:
    """A language's own model beats the pooled one, and a user's beats a shipped one.

    Among those left, the one with the asked number of classes wins, else the one with most.
    """
    fitting = [
        each for each in models if each.method == method and each.language in (language, POOLED)
    ]
    if not fitting:
        raise ParyayError(f"no {method} model for {language}, and no pooled one; reinstall paryay")
    return max(
        fitting,
        key=lambda each: (
            each.language == language,
            each.is_users,
            each.classes == classes,
            each.classes,
        ),
    )
