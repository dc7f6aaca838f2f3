"""What a reviewer can choose about what counts as reuse."""

from dataclasses import dataclass

from ..errors import ParyayError

UGC_LEAST_WORDS = 14


@dataclass(frozen=True, kw_only=True)
class PassageSettings:
    """Text that these rules leave out is in no passage, and doesn't count as reused.

    Attributes:
        min_words: Passages with fewer words in the suspect are dropped.
        skip_quotations: Leave out what the suspect has inside quotation marks.
        template: Text that everyone was given, such as a question or a declaration.
        ugc: India's UGC 2018 rules: passages of under 14 words and quotations are left out, and
            each result has a level from 0 to 3.
    """

    min_words: int = 0
    skip_quotations: bool = False
    template: str = ""
    ugc: bool = False

    def __post_init__(self) -> None:
        if type(self.min_words) is not int or self.min_words < 0:
            raise ParyayError(f"min_words must be a whole number from 0, not {self.min_words!r}")
        if not isinstance(self.template, str):
            raise ParyayError(f"template must be the text itself, not {self.template!r}")
        if self.ugc:
            object.__setattr__(self, "min_words", max(self.min_words, UGC_LEAST_WORDS))
            object.__setattr__(self, "skip_quotations", True)
