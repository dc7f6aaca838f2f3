"""A base for transforms that take or return several PCollections."""

from typing import Any

import apache_beam as beam
from apache_beam.typehints.decorators import IOTypeHints


class Composite(beam.PTransform):
    def default_type_hints(self) -> IOTypeHints:
        # Beam reads the annotations of `expand`, and warns of any but a single PCollection.
        return IOTypeHints.empty()

    def _extract_input_pvalues(self, inputs: Any) -> Any:
        # Beam takes a list for data, and would run a pipeline of its own on it.
        return super()._extract_input_pvalues(tuple(inputs) if isinstance(inputs, list) else inputs)
