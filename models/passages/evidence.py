"""How much a piece, or a run of them, says for reuse.

Almost no sentence pair of two documents is reuse, and separate reports of one event share a fact
here and there. So no judge's word on one reworded sentence is enough: neighbours must bear it out.
"""

from typing import NamedTuple

from .pieces import Piece

# A link's strength is its similarity and the judge's score, mixed in these shares. The judge has
# the lesser, as it learned from sets where most pairs on one topic are paraphrases.
_JUDGE_WEIGHT = 0.25
# Its evidence is the strength beyond this, and less if it shares fewer characters than this.
_LEAST_STRENGTH = 0.11
_FULL_SHARED = 15
# What a run of links needs to be a passage; and to join one that it doesn't directly continue.
_PASSAGE_EVIDENCE = 0.05
JOINING_EVIDENCE = 0.15
# Each unit of a link's `rival`, up to the greatest, adds this to the strength and evidence needed.
# At a rival of 0.1, as between reports of one event, a passage takes about four close sentences.
_RIVAL_STRENGTH = 3
_RIVAL_EVIDENCE = 8
_GREATEST_RIVAL = 0.12


class Judged(NamedTuple):
    """A piece with its number among the candidates, and its strength from 0 to 1."""

    number: int
    piece: Piece
    strength: float

    @property
    def evidence(self) -> float:
        least = _LEAST_STRENGTH + _RIVAL_STRENGTH * min(self.piece.rival, _GREATEST_RIVAL)
        return max(0, self.strength - least) * min(1, self.piece.shared / _FULL_SHARED)


class Tally:
    """The evidence of some pieces. A source sentence counts once, however often it is repeated."""

    def __init__(self, member: Judged) -> None:
        self.members: list[Judged] = []
        self.sentences: set[int] = set()
        self.evidence = self.best = self.rivals = 0.0
        self.add(member)

    def add(self, member: Judged) -> None:
        self.members.append(member)
        if member.piece.source.first not in self.sentences:
            self.sentences.add(member.piece.source.first)
            self.evidence += member.evidence
            self.best = max(self.best, member.evidence)
            self.rivals += member.piece.rival

    @property
    def suffices(self) -> bool:
        rival = min(self.rivals / len(self.sentences), _GREATEST_RIVAL)
        # The best link is left out: it may be the one fact that separate reports share.
        return self.evidence - self.best >= _PASSAGE_EVIDENCE + _RIVAL_EVIDENCE * rival


def strength(piece: Piece, score: float) -> float:
    if piece.role != "link":
        return max(piece.similarity, piece.verbatim)
    return (1 - _JUDGE_WEIGHT) * piece.similarity + _JUDGE_WEIGHT * score
