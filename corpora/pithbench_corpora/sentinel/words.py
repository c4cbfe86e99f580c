"""English text of an exact length, with a prefix on every scored word."""

from collections.abc import Iterator
from itertools import cycle, groupby, islice
from typing import Literal

# "stopwords" leaves stop words bare, for extractors that recognise language by them.
Dressing = Literal["prefixed", "stopwords"]
DRESSINGS: tuple[Dressing, ...] = ("prefixed", "stopwords")

SENTENCES = """\
The old mill at the end of the lane has been empty for as long as anyone can remember.
When the roof fell in last winter, some of the people who live nearby asked if it could be saved.
They had no money of their own, but they were willing to give up a day of each week.
It took them most of the spring to clear the yard and to find out what was under the weeds.
One of the beams was so soft that a child could have pushed a spoon through it.
A joiner from the next valley came over to look, and he stayed until the end of the summer.
There is still a great deal to be done before the wheel can turn again.
The stream that used to feed it was moved when the new road was built.
If the council agrees, a part of the water will be led back into its old bed.
Not all of the farmers are happy about this, because their fields are already wet in autumn.
She keeps a list of every stone that has been lifted, and of where it should go.
Some of the tools were found in a chest that had not been opened for sixty years.
We were told that the last miller could judge the flour by the sound of the stones.
His daughter, who is now over ninety, has drawn a plan of the rooms from memory.
The school has asked to bring a class on the first day that the doors are open.
By then there should be a rail on the stairs and a light in each of the upper rooms.
No one expects the place to pay for itself, at least not in the first few years.
What they want is to see a loaf made from wheat that was grown within sight of the roof.
Those who would like to help can come to the gate on any dry morning.
After a long day of work, they sit on the wall and talk about what to do next.
The owls that nest above the loft will be left in peace until their young have flown.
It was only when the mud had been dug out that they saw how deep the pit was.
Much of the iron can be used again, although it will have to be cleaned by hand.
""".splitlines()

_STOP_WORDS = """
a about above after again all already although an and any anyone are as at back be because been
before but by can could do done each every few first for from had has have he his how if in into
is it its itself last least most much next no not now of on one only out over own she should so
some still that the their then there they this those through to under until up was we were what
when where which who will within would
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Words of every length from 2 to 16, to bring a text to its exact end.
_ENDING_WORDS = """ox ash oak elm weir barn gate river grain sacks meadow timber cellar harvest
orchard granary workshop farmyard woodland riverside carpenter machinery volunteer stonework
millstones floorboard waterwheel countryside restoration foundations neighbouring conservation
neighbourhood reconstruction straightforward responsibilities"""
_ENDINGS = {
    length: list(group) for length, group in groupby(sorted(_ENDING_WORDS.split(), key=len), len)
}
SHORTEST_WORD = min(_ENDINGS)


def prose(length: int, prefix: str, dressing: Dressing, start: int) -> str:
    """Sentences from the `start`-th on. The last is cut to fit, and ends in a full stop."""
    words = (
        word if dressing == "stopwords" and _bare(word) in STOP_WORDS else prefix + word.lower()
        for word in _words(start)
    )
    return _fit(words, length - 1, prefix, start) + "."


def phrase(length: int, prefix: str, start: int) -> str:
    """Words without stop words or punctuation, as in a heading, a link or a cell."""
    words = (prefix + word for word in map(_bare, _words(start)) if word not in STOP_WORDS)
    return _fit(words, length, prefix, start)


def _bare(word: str) -> str:
    return word.lower().rstrip(",.")


def _words(start: int) -> Iterator[str]:
    for sentence in islice(cycle(SENTENCES), start % len(SENTENCES), None):
        yield from sentence.split()


def _fit(words: Iterator[str], length: int, prefix: str, start: int) -> str:
    room = length - len(prefix)
    if room < SHORTEST_WORD:
        raise ValueError(f"{length} characters cannot hold a prefixed word")
    taken = []
    for word in words:
        if room - len(word) - 1 < SHORTEST_WORD:
            break
        taken.append(word)
        room -= len(word) + 1
    endings = _ENDINGS[room]
    return " ".join([*taken, prefix + endings[start % len(endings)]])
