from datetime import datetime

import pytest
from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.language.heard import Spoken
from oat_asp.language.replies import Listener
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import PatternRole, Words
from oat_asp.notation.parser import parse_value
from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Proposition
from tests.language.listening import rules

NOW = datetime(2026, 12, 23, 10)
TYPES = {
    "repair": {"system": PatternRole(), "severity": PatternRole()},
    "restart": {"system": PatternRole()},
    "write": {"topic": PatternRole()},
    "order": {"count": PatternRole("number", required=True), "item": PatternRole()},
    "remind": {"delay": PatternRole("number", required=True), "what": PatternRole("text")},
    "invite": {"guests": PatternRole("set")},
    "hazard": {"subject": PatternRole(), "side": PatternRole()},
}
PATTERNS = """
# Faults
repair: (fix|look at|kick) {system}   # a remark
repair severity=critical as request: {system} is (down|broken)
restart: (restart|kick) {system}
system=Production: prod [database] | production database | database
system=Staging: staging database | database

write: (write|draft) [up] {topic} report
order: order [{count}] {item}
remind: remind me {delay:time} to {what} | remind me to {what} {delay:time}
invite: invite {guests}
as accept: engage
as withdraw: "stop"
"""


@pytest.fixture
def words(tmp_path):
    (tmp_path / "desk.words").write_text(PATTERNS)
    phrases = [
        ("hazard", "Keep clear, {subject} is close{? on your {side:words}}."),
        ("write", "{topic}, please."),
    ]
    return evolve(Words.read(tmp_path, types=TYPES).with_phrases(phrases), names=("Lead",))


def acts(words, text, *waiting):
    return Listener(words, rules(), NOW, waiting).hear(Utterance.read(text))


def shown(act):
    return f"{act.type} {to_text(act.content) if act.content else '-'}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FIXING PROD would be great, could you?", "request (:repair :system :Production)"),
        (
            "The prod database is down, can you look at it?",
            "request (:repair :system :Production :severity :critical)",
        ),
        ("staging is broken", "request (:repair :system :Staging :severity :critical)"),
        ("Is staging down?", "question (:repair :system :Staging :severity :critical)"),
        ("don't restart prod", "request (:negation :content (:restart :system :Production))"),
        ("Don't forget to restart prod", "request (:restart :system :Production)"),
        (
            "prod isn't down",
            "assertion (:negation :content (:repair :system :Production :severity :critical))",
        ),
        ("Please draft the Quarterly Sales report by Friday", "request (:write :topic :quarterly_sales)"),
        ("order twenty five paper cups please", "request (:order :count 25 :item :paper_cups)"),
        ("remind me in 20 minutes to call Mum, thanks", 'request (:remind :delay 1200 :what "call Mum")'),
        ("remind me to feed the cat at noon", 'request (:remind :delay 7200 :what "feed the cat")'),
        ("invite sales, support and the lead", "request (:invite :guests [:set :sales :support :Lead])"),
        ("keep clear Van#7 is close", "assertion (:hazard :subject :Van#7)"),
        ("Keep clear, a bus is close on your left.", "request (:hazard :subject :bus :side :left)"),
        ("engage", "accept -"),
        ("Oh, stop!", "withdraw -"),
        ("stop restarting prod", "request (:negation :content (:restart :system :Production))"),
        ("drop everything restart prod", "request (:restart :system :Production)"),
        ("thanks a lot", "thanks -"),
        ("never mind restarting prod", "withdraw (:restart :system :Production)"),
        ("prod's broken", "request (:repair :system :Production :severity :critical)"),
        (
            "Sorry to interrupt, but prod seems to be down",
            "request (:repair :system :Production :severity :critical)",
        ),
        (
            "prod does not seem to be down",
            "assertion (:negation :content (:repair :system :Production :severity :critical))",
        ),
        (
            "Staging is down, can you fix that first?",
            "request (:repair :system :Staging :severity :critical)",
        ),
        ("Restarting prod. Go ahead.", "request (:restart :system :Production)"),
        ("remind me at noon to call Sam, can you do that?", 'request (:remind :delay 7200 :what "call Sam")'),
        (
            "remind me at noon to eat, call Sam and rest",
            'request (:remind :delay 7200 :what "eat, call Sam and rest")',
        ),
    ],
)
def test_content(words, text, expected):
    (act,) = acts(words, text)
    assert (shown(act), act.doubt) == (expected, None)


def test_two_matters_are_two_acts_each_with_its_own_deadline(words):
    first, second = acts(words, "Restart prod today and write the audit report by Monday")
    assert (shown(first), first.time.words) == ("request (:restart :system :Production)", "today")
    assert (shown(second), second.time.words) == ("request (:write :topic :audit)", "by Monday")


def test_a_hesitant_time_answers_the_open_question(words):
    (act,) = acts(words, "not sure, maybe Friday?", Spoken("S1.a1", 1, "question", None))
    assert (shown(act), act.in_response_to) == ('assertion (:answer :value "Friday")', "S1.a1")


def clarification(*said):
    return Spoken("S2.a1", 2, "question", Proposition("clarification", (("said", "\n".join(said)),)))


@pytest.mark.parametrize(
    ("text", "question", "answer", "expected"),
    [
        ("fix the database", "Do you mean Production or Staging?", "staging", "(:repair :system :Staging)"),
        (
            "fix it",
            "Which system do you mean: Production or Staging?",
            "prod",
            "(:repair :system :Production)",
        ),
        ("fix the toaster", "Which system do you mean:", "I meant staging", "(:repair :system :Staging)"),
        (
            "kick prod",
            "Do you mean repair Production or restart",
            "the latter",
            "(:restart :system :Production)",
        ),
        ("get this done", 'What do you mean by "this"?', "restart prod", "(:restart :system :Production)"),
        ("order pens", "Which count do you mean?", "twelve please", "(:order :count 12 :item :pens)"),
        ("order 2.5 pens", "Which count do you mean?", "3", "(:order :count 3 :item :pens)"),
    ],
)
def test_a_doubt_is_never_a_guess_and_its_answer_completes_the_act(words, text, question, answer, expected):
    (act,) = acts(words, text + " by Friday, urgently")
    assert act.content.type == "words"
    assert act.doubt.question.startswith(question)
    (act,) = acts(words, answer, clarification(text + " by Friday, urgently"))
    assert (shown(act), act.urgency, act.time.words) == (f"request {expected}", "high", "by Friday")
    assert (act.doubt, act.in_response_to) == (None, "S2.a1")


def test_doubts_are_settled_one_after_another(words):
    (act,) = acts(words, "prod", clarification("fix it tomorrow at 9"))
    assert act.doubt.question == "Do you mean 9 AM or 9 PM?"
    (act,) = acts(words, "am", clarification("fix it tomorrow at 9", *act.answered))
    assert (shown(act), act.start.at) == ("request (:repair :system :Production)", datetime(2026, 12, 24, 9))


def test_a_change_of_subject_is_no_answer(words):
    (act,) = acts(words, "write the staging report", clarification("fix it"))
    assert shown(act) == "request (:write :topic :staging)"


def test_unknown_content_keeps_its_force_and_words(words):
    (act,) = acts(words, "Could you polish the brass?")
    assert shown(act) == 'request (:words :text "Could you polish the brass?")'
    assert act.doubt.problem == "unknown"


QUESTION = Spoken("S1.a1", 1, "question", parse_value("(:query :property :choice)"), "By when?")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yes", "accept (:query :property :choice)"),
        ("nope", "decline (:query :property :choice)"),
        ("tomorrow", 'assertion (:answer :value "tomorrow")'),
        ("I need it by Friday", 'assertion (:answer :value "by Friday")'),
        ("Friday is fine", 'assertion (:answer :value "Friday")'),
        ("how about Monday?", 'assertion (:answer :value "Monday")'),
        ("Monday?", 'assertion (:answer :value "Monday")'),
        ("42", "assertion (:answer :value 42)"),
        ("the staging one", "assertion (:answer :value :Staging)"),
        ("about 12 people", "assertion (:answer :value 12)"),
        ("12 High Street", 'assertion (:answer :value "12 High Street")'),
        ("221B Baker Street", 'assertion (:answer :value "221B Baker Street")'),
        ("I don't know", """assertion (:words :text "I don't know")"""),
        ("Blue.", "assertion (:answer :value :blue)"),
    ],
)
def test_a_bare_answer_attaches_to_the_open_question(words, text, expected):
    (act,) = acts(words, text, QUESTION, Spoken("S2.a1", 2, "report", None))
    assert (shown(act), act.in_response_to, act.doubt) == (expected, "S1.a1", None)


@pytest.mark.parametrize("text", ["restart prod", "Book a flight for tomorrow", "What time is it?", "hello"])
def test_other_talk_leaves_the_question_open(words, text):
    assert acts(words, text, QUESTION)[0].in_response_to is None


@pytest.mark.parametrize("text", ["yes", "no", "tomorrow"])
def test_a_bare_answer_to_no_question_is_a_doubt(words, text):
    assert acts(words, text)[0].doubt.problem == "no_question"


def test_an_answer_that_needed_clarifying_still_attaches_to_its_question(words):
    (act,) = acts(words, "in the morning", QUESTION, clarification("tomorrow at 9"))
    assert (act.content.type, act.in_response_to, act.time.at.hour) == ("answer", QUESTION.id, 9)


def test_a_bare_answer_to_two_questions_is_a_doubt(words):
    (act,) = acts(words, "yes", QUESTION, evolve(QUESTION, id="S1.a2", utterance="In blue?"))
    assert (act.doubt.problem, act.in_response_to, act.type) == ("which_question", None, "assertion")


def test_a_file_as_windows_saves_it(tmp_path, words):
    file = tmp_path / "saved.txt"
    file.write_bytes(b"\xef\xbb\xbf" + PATTERNS.replace("\n", " \r\n").encode())
    assert Words.read(file, types=TYPES).patterns == Words.read(tmp_path, types=TYPES).patterns


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("repiar: fix it", "repiar is not a declared type; did you mean repair?"),
        ("repair: fix {sistem}", "sistem is not a role of repair; did you mean system?"),
        ("repair level=high: fix", "level is not a role of repair"),
        ("remind: in {delay:tme}", "tme is not a kind of slot; did you mean time?"),
        ("repair: (fix {system}", "the line ends too soon"),
        ("repair fix {system}", "unexpected text at column 8"),
        ("repair: [fix] the {system}", "needs a word"),
        ("as accept: take {system}", "has no content type"),
        (": hello", "before the colon"),
        ("repair: " + "(" * 20 + "x" + ")" * 20, "nest 8 deep"),
    ],
)
def test_a_mistake_in_a_pattern_is_placed(tmp_path, line, cause):
    (tmp_path / "bad.words").write_text(f"\n{line}\n")
    with pytest.raises(Fault) as caught:
        Words.read(tmp_path, types=TYPES)
    assert cause in caught.value.cause
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "bad.words"), 2)
