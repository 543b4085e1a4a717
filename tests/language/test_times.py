from datetime import datetime

import pytest

from oat_asp.language.doubt import Answers
from oat_asp.language.understanding import understand
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import Words

WEDNESDAY = datetime(2026, 12, 23, 10)


def heard(text, *answers):
    (act,) = understand(Utterance.read(text), Words(), WEDNESDAY, Answers(answers), was_asked=True)
    return act


@pytest.mark.parametrize(
    ("words", "moment"),
    [
        ("by Monday", "2026-12-28 23:59:59"),
        ("by Wednesday", "2026-12-30 23:59:59"),
        ("tmrw", "2026-12-24 23:59:59"),
        ("by 5 p.m. on Friday", "2026-12-25 17:00:00"),
        ("by end of day Friday", "2026-12-25 23:59:59"),
        ("Friday next week", "2027-01-01 23:59:59"),
        ("tomorrow at 3", "2026-12-24 15:00:00"),
        ("first thing tomorrow", "2026-12-24 09:00:00"),
        ("at 8 tonight", "2026-12-23 20:00:00"),
        ("by five", "2026-12-23 17:00:00"),
        ("tomorrow at half past six", "2026-12-24 18:30:00"),
        ("by a quarter to one", "2026-12-23 12:45:00"),
        ("by quarter to twelve pm", "2026-12-23 11:45:00"),
        ("at ten past 8 tonight", "2026-12-23 20:10:00"),
        ("at seven forty-five am", "2026-12-24 07:45:00"),
        ("at 9am", "2026-12-24 09:00:00"),
        ("in an hour and a half", "2026-12-23 11:30:00"),
        ("within twenty-five minutes", "2026-12-23 10:25:00"),
        ("within the hour", "2026-12-23 11:00:00"),
        ("in the next two hours", "2026-12-23 12:00:00"),
        ("in 90s", "2026-12-23 10:01:30"),
        ("by the end of the month", "2026-12-31 23:59:59"),
        ("by the 15th", "2027-01-15 23:59:59"),
        ("on the 3rd of March", "2027-03-03 23:59:59"),
        ("by Dec 23", "2026-12-23 23:59:59"),
        ("by 13/01/2027", "2027-01-13 23:59:59"),
        ("by 2027-01-05 14:00", "2027-01-05 14:00:00"),
    ],
)
def test_a_time_is_a_moment_and_seconds_from_now(words, moment):
    time = heard(f"Could you send it {words}?").time
    assert str(time.at) == moment
    assert time.seconds == (time.at - WEDNESDAY).total_seconds()


@pytest.mark.parametrize(
    ("words", "question", "answer", "moment"),
    [
        ("by 01/02/2027", "Do you mean 2 January or 1 February?", "february", "2027-02-01 23:59:59"),
        ("tomorrow at 9", "Do you mean 9 AM or 9 PM?", "pm", "2026-12-24 21:00:00"),
        ("Monday or Tuesday", "Do you mean Monday or Tuesday?", "the second", "2026-12-29 23:59:59"),
        ("by Feb 30", 'I cannot place "by Feb 30"', "Feb 28", "2027-02-28 23:59:59"),
        ("by 2027-13-01", "I cannot place", "tomorrow", "2026-12-24 23:59:59"),
        ("in 900 years", "I cannot place", "in 2 days", "2026-12-25 10:00:00"),
    ],
)
def test_a_time_with_two_readings_or_none_is_asked_about(words, question, answer, moment):
    assert heard(f"Send it {words}").time is None
    assert heard(f"Send it {words}").doubt.question.startswith(question)
    assert str(heard(f"Send it {words}", answer).time.at) == moment


def test_of_several_times_the_deadline_counts():
    assert heard("We met yesterday. Send me the notes from Tuesday by Friday").time.words == "by Friday"
    assert heard("I can't do Monday, but I could do Thursday").time.words == "Thursday"


@pytest.mark.parametrize("text", ["Good morning", "Give me a second", "Look at 3 of them", "You may go"])
def test_words_that_only_look_like_times(text):
    assert heard(text).time is None
