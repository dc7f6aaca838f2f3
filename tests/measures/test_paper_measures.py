from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paryay.models.measures import measure_all, prepare_sentences

# The worked examples of Sarkar et al. 2016 (tables 2 to 4), and of Srivastava and Govilkar 2020.
HINDI = ["भारतीय मुस्लिमों की वजह से नहीं पनप सकता आईएस|", "भारत में कभी वर्चस्व कायम नहीं कर सकता आईएस|"]
MARATHI_ROOTS = ["होळी सण साजरा करताना पर्यावरण काळजी घ्यावी", "पर्यावरण भान ठेवून होळी सण साजरा"]


def measures_of(texts, language="und"):
    return {name: each[0] for name, each in measure_all(prepare_sentences(texts, language)).items()}


@pytest.mark.parametrize(
    ("texts", "name", "value"),
    [
        (HINDI, "jaccard", 0.2),
        # Printed as 0.7712, which takes UTF-8 bytes, a trailing newline and a substitution of 2.
        (HINDI, "edit_ratio", 0.7386),
        # Printed as 0.523, which comes out when words are cut at vowel signs.
        (HINDI, "cosine", 0.3333),
        # Printed as 0.4, but 4 words of 9 are shared.
        (MARATHI_ROOTS, "jaccard", 0.4444),
        # Printed as 0.91, which is the cosine of letter counts: our char_cosine.
        (MARATHI_ROOTS, "cosine", 0.6172),
        (MARATHI_ROOTS, "char_cosine", 0.9121),
        # Printed as 0.17, with the shared pairs listed twice; 3 of 33 are shared.
        (MARATHI_ROOTS, "word_order", 0.0909),
        # Printed as 0.7. The paper omits the constant k, and we use Cordeiro's 3.
        (MARATHI_ROOTS, "sumo", 0.6962),
    ],
)
def test_worked_examples(texts, name, value):
    assert measures_of(texts)[name] == pytest.approx(value, abs=5e-5)


@pytest.mark.parametrize("suspect", ["a b c", "x y z"])
def test_sumo_is_zero_for_copies_and_for_unrelated_text(suspect):
    assert measures_of(["a b c", suspect])["sumo"] == 0


def test_word_order_does_not_apply_to_single_words():
    assert np.isnan(measures_of(["a", "b"])["word_order"])


@given(st.lists(st.lists(st.sampled_from("abcde"), min_size=2, max_size=9), min_size=2, max_size=2))
def test_set_measures_match_their_definitions(sides):
    def jaccard(first, second):
        return len(first & second) / len(first | second)

    found = measures_of([" ".join(each) for each in sides])
    assert found["jaccard"] == pytest.approx(jaccard(*map(set, sides)))
    ordered = (set(combinations(each, 2)) for each in sides)
    assert found["word_order"] == pytest.approx(jaccard(*ordered))
