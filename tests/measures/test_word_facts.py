import numpy as np

from paryay.models.measures import word_facts


def test_words_that_share_a_slot_keep_their_own_facts(monkeypatch):
    words = np.array(["five", "rivers", "never", "rose", "not", "7", "times", "five"], dtype=object)
    expected = word_facts.WordFacts("en").read(words)
    assert words[expected[2]].tolist() == ["five", "7", "five"]
    assert words[expected[3]].tolist() == ["never", "not"]
    monkeypatch.setattr(word_facts, "_SLOT_BITS", 1)
    crowded = word_facts.WordFacts("en")
    for _ in range(2):
        np.testing.assert_equal(crowded.read(words), expected)
