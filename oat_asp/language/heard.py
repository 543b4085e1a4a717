"""What was heard in an utterance, and the agent's own speech that it is heard against."""

from __future__ import annotations

from attrs import frozen

from oat_asp.language.coverage import Coverage
from oat_asp.language.doubt import Doubt
from oat_asp.language.times import TimeSaid
from oat_asp.notation.values import Proposition, Symbol, Value, spelling_of, type_of

UNCLEAR = "unclear"


@frozen
class Heard:
    """One act. With a `doubt` its content is only `words(Text)`, so that nothing is done on a guess.

    `time` is when it is due, and `start` when it may begin. `values` are those that a request or an answer
    gives, by role. `coverage` is what patterns matched, `leftover` quotes the words that nothing
    accounts for, and `guesses` are the partial readings that a yes would confirm. `heard_again` is the
    earlier utterance that this act comes from, and `answered` holds the answers that settled its doubts.
    `is_move` says that `type` is an open protocol move.
    """

    type: str
    content: Value | None = None
    urgency: str = "normal"
    time: TimeSaid | None = None
    doubt: Doubt | None = None
    start: TimeSaid | None = None
    values: tuple[tuple[str, Value], ...] = ()
    leftover: str = ""
    coverage: Coverage = Coverage()
    guesses: tuple[Heard, ...] = ()
    answered: tuple[str, ...] = ()
    is_move: bool = False
    stalls: bool = False
    in_response_to: str | None = None
    heard_again: str | None = None
    model: str | None = None

    @property
    def is_known(self) -> bool:
        """Whether it has content beyond the bare words."""
        return self.content is not None and type_of(self.content) != "words"


@frozen
class Spoken:
    """Something that the agent said to the speaker.

    `needs` has `standing` or `met` for each need that it is about. It is `named` if the words being heard
    came as a response to it. If it asks for confirmation, `guesses` are what it asks about.
    """

    id: str
    cycle: int
    type: str
    content: Value | None
    utterance: str = ""
    responded: bool = False
    named: bool = False
    needs: tuple[str, ...] = ()
    guesses: tuple[Heard, ...] = ()

    @property
    def clarifies(self) -> list[str]:
        """If this asks for clarification: the utterance that it asks about, then the answers so far."""
        if not isinstance(self.content, Proposition) or self.content.type != "clarification":
            return []
        said = self.content.get("said")
        return said.split("\n") if isinstance(said, str) else []

    @property
    def offers_choice(self) -> bool:
        """Whether it asks which of several meanings was intended, so that a yes picks none."""
        problem = self.content.get("problem") if isinstance(self.content, Proposition) else None
        return bool(self.clarifies) and spelling_of(problem) in (
            "ambiguous",
            "missing_value",
            "which_question",
        )

    @property
    def is_polar(self) -> bool:
        """Whether it is known to want a yes or a no."""
        return self.type != "question" or type_of(self.content) in ("whether", "read_back", "move")

    @property
    def topics(self) -> list[str]:
        """The names in its content that may be the role asked for: `city`, for `query(_, city, _)`."""
        content = self.content
        if isinstance(content, Symbol):
            return [content.name, *content.name.split("_")]
        if not isinstance(content, Proposition) or self.is_polar:
            return []
        if "property" in content:
            return [spelling_of(content.get("property"))]
        return [
            *content.type.split("_"),
            *(each.name for _, each in content.roles if isinstance(each, Symbol)),
        ]


def as_words(text: str) -> Proposition:
    """The content of an act whose matter is known only by its words."""
    return Proposition("words", (("text", text),))
