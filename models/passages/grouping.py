"""Puts pieces that stand together into groups, and keeps those that are passages."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from .evidence import JOINING_EVIDENCE, Judged, Tally, strength
from .pieces import LONG_SENTENCE, Extent, Piece
from .sides import united

# A suspect with this share of its text in so many good links is a rewrite, in whatever order.
_REWRITE_SHARE = 0.5
_REWRITE_LINKS = 3
# A passage may pass over so many sentences, of so many characters each.
_SUSPECT_GAP = 1
_SOURCE_GAP = 2
_GAP_CHARACTERS = 250
LONGEST_GAP = (_SOURCE_GAP + 1) * _GAP_CHARACTERS


class _Group:
    """Pieces that stand together in both documents."""

    def __init__(self, member: Judged) -> None:
        self.tally = Tally(member)
        self.source, self.suspect = member.piece.source, member.piece.suspect
        self._has_copy = member.piece.role == "copy"
        self._in_order = True

    @property
    def stands(self) -> bool:
        length = min(side.end - side.start for side in (self.source, self.suspect))
        return self._has_copy or (length >= LONG_SENTENCE and self.tally.suffices)

    @property
    def is_paragraph(self) -> bool:
        return self._in_order and self.suspect.last > self.suspect.first

    def take(self, later: "_Group") -> None:
        self._in_order &= later._in_order and _follows(self, later)
        self.source = hull(self.source, later.source)
        self.suspect = hull(self.suspect, later.suspect)
        self._has_copy |= later._has_copy
        # The smaller goes into the larger, or a shuffled book would take quadratic time.
        self.tally, smaller = sorted((self.tally, later.tally), key=lambda it: -len(it.members))
        for member in smaller.members:
            self.tally.add(member)


def group_pieces(
    pieces: Sequence[Piece], scores: Sequence[float], suspect_length: int
) -> list[list[Judged]]:
    """The pieces of each passage. `scores` are the judge's, and `pieces` in the suspect's order."""
    judged = [
        Judged(number, piece, strength(piece, score))
        for number, (piece, score) in enumerate(zip(pieces, scores, strict=True))
    ]
    is_rewrite = _is_rewrite(judged, suspect_length)
    credible = [each for each in judged if each.evidence > 0]
    chains = [
        chain
        for chain in _chains(_without_covered_scraps(credible))
        if chain.stands or chain.tally.evidence >= JOINING_EVIDENCE
    ]
    groups = _merged(chains if is_rewrite else list(_without_strays(chains)))
    standing = [group for group in groups if group.stands]
    if is_rewrite:
        # Beside real passages, a few words by themselves are more likely chance.
        standing = [group for group in groups if not (standing and _is_lone_scrap(group))]
    return [
        list(part)
        for group in standing
        for _, part in groupby(
            sorted(group.tally.members), key=lambda member: member.piece.stretches
        )
    ]


def hull(one: Extent, other: Extent) -> Extent:
    return Extent(
        min(one.start, other.start),
        max(one.end, other.end),
        min(one.first, other.first),
        max(one.last, other.last),
    )


def _is_lone_scrap(group: _Group) -> bool:
    return [member.piece.role for member in group.tally.members] == ["scrap"]


def _is_rewrite(judged: Sequence[Judged], suspect_length: int) -> bool:
    if any(each.piece.role == "scrap" for each in judged):
        return True
    good = [each.piece for each in judged if each.evidence >= JOINING_EVIDENCE]
    covered = united((piece.suspect.start, piece.suspect.end) for piece in good)
    return (
        len({piece.source.first for piece in good}) >= _REWRITE_LINKS
        and sum(end - start for start, end in covered) >= _REWRITE_SHARE * suspect_length
    )


def _without_covered_scraps(judged: Sequence[Judged]) -> list[Judged]:
    """A scrap gives way to a good link of its sentence, and a poor link gives way to a scrap."""

    def sentences(each: Judged) -> range:
        return range(each.piece.suspect.first, each.piece.suspect.last + 1)

    def is_good(each: Judged) -> bool:
        return each.piece.role != "scrap" and each.evidence >= JOINING_EVIDENCE

    linked = {sentence for each in judged if is_good(each) for sentence in sentences(each)}
    scraps = [
        each for each in judged if each.piece.role == "scrap" and linked.isdisjoint(sentences(each))
    ]
    scrapped = {sentence for each in scraps for sentence in sentences(each)}
    others = [
        each
        for each in judged
        if each.piece.role != "scrap" and scrapped.isdisjoint(sentences(each))
    ]
    return sorted(scraps + others)


def _chains(judged: Sequence[Judged]) -> list[_Group]:
    """Runs of pieces that follow one another directly in both documents."""
    chains: list[_Group] = []
    for group in map(_Group, judged):
        last = chains[-1] if chains else None
        if last and _follows(last, group) and _gaps(last, group) == (0, 0):
            last.take(group)
        else:
            chains.append(group)
    return chains


def _without_strays(chains: Sequence[_Group]) -> Iterator[_Group]:
    """Drops a link that points elsewhere from the middle of a passage."""
    for place, chain in enumerate(chains):
        around = [*chains[max(0, place - 1) : place], *chains[place + 1 : place + 2]]
        is_stray = (
            not chain.stands
            and len(around) == 2
            and _belong_together(*around)
            and not _belong_together(around[0], chain)
        )
        if not is_stray:
            yield chain


def _merged(chains: Sequence[_Group]) -> list[_Group]:
    groups: list[_Group] = []
    for group in chains:
        while groups and _belong_together(groups[-1], group):
            groups[-1].take(group)
            group = groups.pop()
        groups.append(group)
    return groups


def _belong_together(earlier: _Group, later: _Group) -> bool:
    source_gap, suspect_gap = _gaps(earlier, later)
    if earlier.suspect.end > later.suspect.start:
        return True
    if source_gap > _SOURCE_GAP or suspect_gap > _SUSPECT_GAP:
        return False
    if not (earlier.stands and later.stands):
        return True
    # Two passages with new text between them stay two, and so do swapped paragraphs.
    return suspect_gap <= source_gap and (
        _follows(earlier, later) or not (earlier.is_paragraph and later.is_paragraph)
    )


def _follows(earlier: _Group, later: _Group) -> bool:
    return later.source.end > earlier.source.end or later.suspect.start < earlier.suspect.end


def _gaps(earlier: _Group, later: _Group) -> tuple[int, int]:
    return _gap(earlier.source, later.source), _gap(earlier.suspect, later.suspect)


def _gap(one: Extent, other: Extent) -> int:
    """In sentences. Text with few or no sentence ends is counted by its length."""
    sentences = max(one.first, other.first) - min(one.last, other.last) - 1
    characters = max(one.start, other.start) - min(one.end, other.end)
    return max(0, sentences, characters // _GAP_CHARACTERS)
