"""An utterance in its place in the conversation. rules/hearing/replies.lp decides what it answers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import cached_property

from attrs import evolve, frozen

from oat_asp.asp.terms import Term, is_constant
from oat_asp.conversations.moves import Move
from oat_asp.language.answers import as_answer, as_correction, as_hour, is_bare, is_stall, thanks_with_a_value
from oat_asp.language.confirmation import held_back
from oat_asp.language.coverage import is_only
from oat_asp.language.doubt import Answers, Doubt
from oat_asp.language.echo import without_echo
from oat_asp.language.heard import Heard, Spoken, as_words
from oat_asp.language.moves import as_move, in_conversation
from oat_asp.language.understanding import understand
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words
from oat_asp.notation.values import Proposition, type_of
from oat_asp.solver.client import Solver
from oat_asp.solver.standalone import best_model

# The contents of a question that asks the agent for its reasons.
WHY = ("why_said", "why_did")


def is_plain_yes(said: Utterance) -> bool:
    return is_only(said.tokens, "assent", said.hurrying)


@frozen(slots=False)
class Listener:
    """Hears one speaker, given the `moves` open to them and what they were `spoken`, oldest first.

    `reads` names the predicates that the agent's rules read. `consult` may give a second opinion on an act.
    """

    words: Words
    solver: Solver
    now: datetime
    spoken: Sequence[Spoken] = ()
    moves: Sequence[Move] = ()
    reads: Collection[str] = ("start_said", "time_said")
    consult: Callable[[Utterance, Heard], Heard] = lambda _, heard: heard

    def hear(self, said: Utterance) -> list[Heard]:
        """The acts of an utterance. Those that are only partly understood come as one `unclear` act."""
        asked = self._open.get("clarifies")
        if question := asked or self._open.get("pending"):
            said = without_echo(said, question, self.words)
        if asked and asked.guesses and is_plain_yes(said):
            return [
                evolve(act, leftover="", in_response_to=act.in_response_to or asked.id)
                for act in asked.guesses
            ]
        if asked and asked.guesses and is_only(said.tokens, "denial"):
            return [Heard("decline", asked.content, in_response_to=asked.id)]
        acts = self._read(said, Answers())
        if asked and (clarified := self._clarified(asked, said, acts)):
            acts = clarified
        elif asked and asked.guesses and acts[0].type == "accept" and not acts[0].is_move:
            # A yes that is itself hedged leaves the same readings in doubt.
            acts = [evolve(act, leftover=acts[0].leftover or said.text) for act in asked.guesses]
        elif len(acts) == 1:
            acts = [self.consult(said, acts[0])]
        acts = held_back(said.text, acts, self.words, self._open.get("pending"), self.reads)
        return [
            evolve(act, in_response_to=asked.id) if asked and not (act.in_response_to or act.stalls) else act
            for act in acts
        ]

    def move(self, said: Utterance) -> Heard | None:
        """The open move that the words make, with its detail as content; or a doubt; or else None."""
        asked, pending = self._open.get("clarifies"), self._open.get("pending")
        acts = understand(said, self.words, self.now, was_asked=True)
        is_asking = (
            asked
            and (asked.guesses or self._picks_nothing(said, asked))
            or pending
            and type_of(pending.content) != "move"
        )
        move = self._move(said, acts, Answers(), bool(is_asking) and is_bare(said, acts[0], self.words))
        if move is None or not move.is_move:
            return move
        (held,) = held_back(said.text, [in_conversation(move, self.moves)], self.words, None, self.reads)
        return held if held.doubt else move

    def detail(self, said: Utterance) -> Heard:
        """What the words add to a move that is already settled."""
        acts = understand(said, self.words, self.now, was_asked=True)
        return self._move(said, acts[:1], Answers(), False) or acts[0]

    @cached_property
    def _open(self) -> dict[str, Spoken]:
        return {name: found[-1] for name, found in self._judge().items()}

    def _read(self, said: Utterance, given: Answers) -> list[Heard]:
        pending, asked = self._open.get("pending"), self._open.get("clarifies")
        said = as_hour(said, pending) if pending else said
        was_asked = bool(pending or asked and asked.guesses) or any(move.waiting for move in self.moves)
        acts = understand(said, self.words, self.now, given, was_asked)
        bare = len(acts) == 1 and is_bare(said, acts[0], self.words)
        answers_question = bare and pending is not None and type_of(pending.content) != "move"
        if move := self._move(said, acts, given, answers_question):
            return [in_conversation(move, self.moves) if move.is_move else move]
        if len(acts) > 1:
            return acts
        if pending and pending.is_polar and acts[0].type == "assertion" and acts[0].is_known:
            # "It is approved tomorrow" does not say that it is approved.
            later = [time.words for time in (acts[0].start, acts[0].time) if time and time.seconds > 0]
            return [evolve(acts[0], leftover=acts[0].leftover or "".join(later[:1]))]
        reads_back = pending and type_of(pending.content) == "read_back"
        if reads_back and acts[0].type == "accept" and isinstance(content := acts[0].content, Proposition):
            # "Yes, a table for 4" may differ from what was read back, so it is asked for anew.
            return [evolve(acts[0], type="request", values=content.roles)] if acts[0].is_known else acts
        if correction := as_correction(said, acts[0], self.words, pending):
            return [correction]
        if (pending or asked) and not acts[0].is_known and is_stall(said, acts[0], self.words):
            return [Heard("assertion", as_words(said.text), stalls=True)]
        return [self._reply(said, acts[0]) if bare else acts[0]]

    def _move(
        self, said: Utterance, acts: list[Heard], given: Answers, answers_question: bool
    ) -> Heard | None:
        if not self.moves or not said.tokens or len(acts) > 1 or type_of(acts[0].content) in WHY:
            return None
        last = self.spoken[-1] if self.spoken else None
        signs = {
            "answers_question": answers_question,
            "mild": said.is_mild,
            "talked_since": last and type_of(last.content) != "move" and not last.guesses,
        }
        context = [sign for sign, holds in signs.items() if holds]
        return as_move(said, acts[0], self.moves, self.words, self.solver, given, context)

    def _reply(self, said: Utterance, heard: Heard) -> Heard:
        """Bare words as a response to what the agent said, if the rules find that they are one."""
        rules = {finding.rule for finding in said.findings}
        force = heard.type if heard.type in ("accept", "decline", "thanks") else "assertion"
        if force == "thanks" and "pending" in self._open and thanks_with_a_value(said, heard, self.words):
            force = "assertion"
        found = self._judge(("bare", (force,)), *[("mild",)] * said.is_mild)
        if rivals := found.get("rival"):
            options = tuple(dict.fromkeys(f'"{each.utterance}"' for each in rivals))
            return Heard(
                "assertion", as_words(said.text), doubt=Doubt("which_question", said.text, options=options)
            )
        if questions := found.get("answers"):
            if force == "assertion" and type_of(questions[0].content) == "move" and self.moves:
                # Only a move answers a move, so these words are not understood.
                return heard
            answer = as_answer(said, heard, questions[0], self.words)
            return evolve(answer, leftover=answer.leftover or said.text) if "unsure" in found else answer
        if speech := found.get("reacts_to"):
            return evolve(heard, in_response_to=speech[0].id)
        # A bare "yes" or "tomorrow" with nothing to answer is a doubt. A mere "okay" is not.
        is_plain = heard.content is None and not (heard.leftover and force == "accept")
        yes_or_no = is_plain and rules and rules <= {"accept_word", "decline_word"}
        if yes_or_no or heard.time and not rules and not said.matter():
            return evolve(heard, doubt=Doubt("no_question", said.text))
        return heard

    def _picks_nothing(self, said: Utterance, asked: Spoken) -> bool:
        """Whether this is a mere "yes" or "okay" to a choice. "Go ahead" and a move's name say more."""
        rules = {each.rule for each in said.findings if each.force != "thanks"}
        is_mere = bool(rules) and rules <= {"accept_word", "accept_mild", "request_please"}
        names_move = any(move.name in said.words() for move in self.moves)
        return asked.offers_choice and is_mere and is_plain_yes(said) and not names_move

    def _clarified(self, asked: Spoken, said: Utterance, fresh: list[Heard]) -> list[Heard]:
        """The earlier utterance heard again with this answer, unless it is none or changes the subject."""
        first, *answers = asked.clarifies
        given = Answers([*answers, said.text])
        again = self._read(Utterance.read(first), given)
        kinds = (None, "words", "answer", "move", *(type_of(act.content) for act in again))
        is_answer = len(given.used) > len(answers) and type_of(fresh[0].content) in kinds
        # A yes to "This or that?" leaves the doubt as it was.
        if not is_answer and not (again[0].doubt and self._picks_nothing(said, asked)):
            return []
        return [evolve(act, heard_again=first, answered=tuple(given.used)) for act in again]

    def _judge(self, *facts: Term) -> dict[str, list[Spoken]]:
        """Each predicate that the rules derive, with the speech that it holds of."""
        found: dict[str, list[Spoken]] = {}
        model = best_model(self.solver, "hearing/replies", [*self._facts(), *facts]) if self.spoken else None
        for name, *numbers in sorted(model or ()):
            found.setdefault(name, []).extend(self.spoken[number] for number in numbers)
        return found

    def _facts(self) -> Iterator[Term]:
        contents, wordings = [each.content for each in self.spoken], [each.utterance for each in self.spoken]
        for number, each in enumerate(self.spoken):
            kind = (each.type,) if is_constant(each.type) else each.type
            yield (
                "spoke",
                number,
                each.cycle,
                kind,
                contents.index(each.content),
                wordings.index(each.utterance),
            )
            yield from (("need_of", number, (status,)) for status in each.needs)
            signs = {"responded": each.responded, "named": each.named, "clarifying": bool(each.clarifies)}
            yield from ((sign, number) for sign, holds in signs.items() if holds)
