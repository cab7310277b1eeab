"""Names of classes and of columns, however people spell them."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

# How columns of probabilities are commonly named, before their class.
PROB = r"prob(?:as?|s|ability|abilities)?"
PROBABILITY = rf"(\W*(p|pr|pred|predicted|class)|(.*[\W_])?{PROB})[\W_]*((class|label)[\W_]*)?"
# And after it, as in spam_prob or class_0_score.
CLASS_FIRST = re.compile(rf"(class[\W_]*\d+|.*[^\W\d_]{{2}})[\W_]+(?:{PROB}|score)")


def normalised(name: object) -> str:
    """A name without what people vary freely: outer spaces, letter case, the form of accents."""
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def class_key(label: object) -> float | str:
    """What identifies a class.

    >>> {class_key(label) for label in (0, 0.0, "0", False, " FALSE ")}
    {0.0}
    """
    text = normalised(label)
    try:
        number = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def _class_last(name: object) -> str:
    """A name without a word such as "prob" after its class."""
    text = normalised(name)
    return found[1] if (found := CLASS_FIRST.fullmatch(text)) else text


def _endings(name: object) -> Iterator[float | str]:
    """The classes that a name could end in, the longest first: whole words, or a whole number."""
    text = normalised(name)
    yield class_key(text)
    for body in dict.fromkeys((text, re.sub(r"\W+$", "", text), _class_last(text))):
        for start in re.finditer(r"(?<![^\W_])(?<!\d\.)(?=\S)|(?<![\d.-])(?=\d)", body):
            yield class_key(body[start.start() :])


def match_names(endings: Sequence[object], names: Sequence[object]) -> list[int] | None:
    """For each ending, which name ends in it. None unless that is exactly one name for each.

    >>> match_names(["spam", "not_spam"], ["p_not_spam", "P(spam)"])
    [1, 0]
    >>> match_names([0, 1], ["p1", "p0"])
    [1, 0]
    """
    keys, found = list(map(class_key, endings)), defaultdict(list)
    wanted = set(keys)
    for place, name in enumerate(names):
        found[next((key for key in _endings(name) if key in wanted), None)].append(place)
    if len(wanted) == len(keys) and all(len(found[key]) == 1 for key in keys):
        return [found[key][0] for key in keys]
    return None


def class_named_by(column: object, classes: Sequence[str]) -> str | None:
    """The class whose score a column's name says that it is.

    >>> [class_named_by(name, ["ham", "spam"]) for name in ("Spam", "forest_ham", "not_spam")]
    ['spam', 'ham', None]
    >>> [class_named_by(name, ["1", "2"]) for name in ("p2", "prob_1", "model_2", 2)]
    ['2', '1', None, None]
    """
    if not isinstance(column, str):  # pandas numbers the columns that have no name
        return None
    by_key = {class_key(name): name for name in classes}
    key = next((key for key in _endings(column) if key in by_key), None)
    if key is None or key == class_key(column):
        return None if key is None else by_key[key]
    text = _class_last(column)
    # A number or a letter at the end of a name more often counts models than names a class.
    if (isinstance(key, float) and not re.search(r"(true|false)\W*$", text)) or len(str(key)) == 1:
        return by_key[key] if re.fullmatch(PROBABILITY + r"(-?[\d.]+|\w)\W*", text) else None
    negated = re.search(
        rf"(?<![^\W_])(not?|non)[\W_]+{re.escape(normalised(by_key[key]))}\W*$", text
    )
    return None if negated else by_key[key]
