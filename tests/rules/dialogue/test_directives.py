"""Requests, promises and their ends."""

CHORES = """
proposition(finished(task)).
able(sweep; paint). wants_deadline(paint).
accomplished(Task) :- finished(_, Task).
"""
IN_A_MINUTE = '(:time_said :of .sa :seconds 60 :words "in a minute")'


def test_a_promise_adopts_a_directive_and_stands_until_it_is_discharged(talker):
    agent = talker("dialogue", CHORES + "memory(2).")
    assert agent.hear("request", ":sweep") == ["I'll sweep."]
    assert agent.wait(6, every=1000) == []
    assert [(each["debtor"], each["conditions"]) for each in agent.standing("commitment")] == [
        ("Self", "sweep")
    ]
    agent.step("(:finished :task :sweep)")
    assert [each["outcome"] for each in agent.lifted("settlement")] == ["kept"]
    assert not agent.standing()


def test_weights_alone_turn_the_promise_into_a_refusal_which_binds_nobody(talker):
    agent = talker("dialogue", CHORES, far=10)
    assert agent.hear("request", ":sweep") == ["No, I won't sweep."]
    assert not agent.standing()


def test_a_directive_that_is_not_adopted_does_not_bind(talker):
    agent = talker("dialogue", CHORES + 'attachment("Self", near, 0).', far=0)
    assert agent.hear("request", ":sweep") + agent.wait(2) == []
    assert sorted(each.type for each in agent.standing()) == ["directive", "unanswered"]


def test_what_it_cannot_do_it_declines(talker):
    agent = talker("dialogue", CHORES)
    assert agent.hear("request", ":fly") == ["Sorry, I don't know how to do that."]
    assert agent.hear("request") == ["Sorry, I don't know how to do that."]
    assert not agent.standing()


def test_a_missing_deadline_is_asked_for_before_the_promise(talker):
    agent = talker("dialogue", CHORES)
    assert agent.hear("request", ":paint") == ["What is the deadline for paint?"]
    assert agent.wait(2) == [] and not agent.standing("commitment")
    assert agent.reply("answer", "(:answer :value 90)") == ["I'll paint."]
    assert [each["deadline"] for each in agent.standing("commitment")] == [90]
    agent.step("(:finished :task :paint)")
    assert agent.hear("request", ":paint") == ["What is the deadline for paint?"]


def test_a_missed_deadline_gets_one_apology(talker):
    agent = talker("dialogue", CHORES)
    assert agent.hear("request", ":paint", more=IN_A_MINUTE) == ["I'll paint. Deadline: in a minute."]
    assert agent.wait(6, every=40) == ["I'm sorry: I promised to paint by now, and I haven't."]


def test_asking_again_makes_no_second_promise_unless_the_deadline_changes(talker):
    agent = talker("dialogue", CHORES)
    agent.hear("request", ":sweep")
    assert agent.hear("request", ":sweep") == ["I have already promised to sweep."]
    said = agent.hear("request", ":sweep", more=IN_A_MINUTE) + agent.wait(2)
    assert said == ["I'll sweep. Deadline: in a minute."]
    assert [each["deadline"] for each in agent.standing("commitment")] == [60]
    assert len(agent.standing("directive")) == 1


def test_only_its_speaker_can_withdraw_a_request(talker):
    agent = talker("dialogue", CHORES)
    agent.hear("request", ":sweep")
    assert agent.hear("withdraw", speaker="Lead") == ["I have no such task from you."]
    assert agent.hear("withdraw") == ["All right, I won't sweep."]
    assert [each["outcome"] for each in agent.lifted("settlement")] == ["released"]
    assert not agent.standing()


def test_a_late_debtor_is_reminded_more_than_once(talker):
    agent = talker("dialogue", CHORES, near=80)
    agent.hear("promise", "(:undertaking :task :pay :seconds 60)")
    assert agent.wait(2, every=30) == []
    reminders = agent.wait(12, every=30)
    assert len(reminders) > 1 and set(reminders) == {"You promised to pay, and the time is up."}


def test_weights_alone_remove_the_reminder(talker):
    agent = talker("dialogue", CHORES + 'attachment("Self", far, 5).', near=80)
    agent.hear("promise", "(:undertaking :task :pay :seconds 60)")
    assert agent.wait(6, every=60) == [] and agent.standing("breach")


def test_with_the_protocol_included_a_request_gets_one_promise_and_one_commitment(talker):
    keen = 'effect(Speech, "Operator", near, 20, help) :- option(Speech, _, promise).'
    agent = talker("dialogue", f'#include "oat/protocols/cfa.lp".\n{CHORES}{keen}')
    assert agent.hear("request", ":sweep") + agent.wait(3) == ["I'll sweep."]
    assert [each["source"]["protocol"] for each in agent.standing("commitment")] == ["cfa"]

    # What only the author's own effects take on is promised by the protocol's move, and not declined as well.
    assert [words[:9] for words in agent.hear("request", ":fly") + agent.wait(3)] == ["I promise"]
    assert len(agent.standing("commitment")) == 2 and len(agent.standing("directive")) == 1


def test_with_the_protocol_included_it_still_declines_what_it_cannot_do(talker):
    agent = talker("dialogue", f'#include "oat/protocols/cfa.lp".\n{CHORES} manner(decline, plain, 100, 20).')
    assert agent.hear("request", ":fly") + agent.wait(1) == ["Sorry, I don't know how to do that."]


def test_a_request_that_is_written_as_a_move_is_promised_reported_and_reworked_by_moves(talker):
    agent = talker("dialogue", f'#include "oat/protocols/cfa.lp".\n{CHORES}')

    def moves(name, task=":paint"):
        agent.speech.clear()
        agent.hear(name, f"(:move :task {task})")
        agent.step("(:finished :task :paint)")
        agent.wait(2)
        return [action["type"] for _, action in agent.speech]

    assert moves("request") == ["promise", "report"] and agent.standing("commitment")
    assert moves("rework") == ["report"]
    assert moves("satisfy") == [] and {each.type for each in agent.standing()} <= {"takes_part", "claim"}
    assert moves("request", ":fly") == ["decline"]


def test_a_promise_in_the_authors_own_words_makes_no_second_commitment(talker):
    own = """
    subordinate(speak(To, promise, sweep, plain)) :- ready_to_answer(_, To, sweep).
    about(speak(To, promise, sweep, plain), Directive) :- ready_to_answer(Directive, To, sweep).
    effect(speak(To, promise, sweep, plain), To, far, 50, help) :- ready_to_answer(_, To, sweep).
    """
    agent = talker("dialogue", CHORES + own)
    agent.hear("request", ":sweep")
    agent.wait(2)
    assert len(agent.standing("commitment")) == 1


WORK = """
candidate(work(Task)) :- requested(_, _, Task).
about(work(Task), Directive) :- requested(Directive, _, Task).
effect(work(Task), "Operator", far, 5, progress) :- requested(_, _, Task).
"""
LATER = '(:start_said :of .sa :seconds 600 :words "after lunch")'


def test_work_waits_for_its_start_even_when_asked_for_again(talker):
    agent = talker("dialogue", CHORES + WORK)
    assert agent.hear("request", ":sweep", more=LATER) == ["I'll sweep, starting after lunch."]
    assert agent.hear("request", ":sweep") == ["I have already promised to sweep."]
    agent.wait(1, every=598)
    assert agent.deeds == []
    agent.step()
    assert agent.deeds == ["work"]


def test_a_correction_moves_the_time_of_the_latest_request(talker):
    agent = talker("dialogue", CHORES + WORK)
    later = '(:time_said :of .sa :seconds 7200 :words "at three")'
    assert agent.hear("correction", "(:answer :value :three)", more=later) == [
        "I have no open task from you to change."
    ]
    agent.hear("request", ":sweep", more=LATER)
    assert agent.hear("correction", "(:answer :value :three)", more=later) == [
        "I'll sweep, starting at three."
    ]
    agent.wait(2, every=3000)
    assert agent.deeds == [] and len(agent.standing("commitment")) == 1

    agent.hear("request", ":paint", more=IN_A_MINUTE)
    assert agent.hear("correction", "(:answer :value :three)", more=later) == [
        "I'll paint. Deadline: at three."
    ]
    assert {each["conditions"]: each.get("deadline") for each in agent.standing("commitment")} == {
        "sweep": None,
        "paint": 7200,
    }


def test_a_corrected_value_replaces_the_task_and_keeps_its_start(talker):
    rooms = "able(air(hall; attic)). corrected_task(air(hall), room, attic, air(attic))."
    agent = talker("dialogue", rooms + WORK + 'phrase(air, plain, "air the {arg1}").')
    agent.hear("request", "(:air :arg1 :hall)", more=LATER)
    said = agent.hear(
        "correction", "(:answer :value :attic)", more="(:value_said :of .sa :role :room :value :attic)"
    )
    assert sorted(said) == ["All right, I won't air the hall.", "I'll air the attic, starting after lunch."]
    assert [each["conditions"]["arg1"] for each in agent.standing("commitment")] == ["attic"]
    assert agent.deeds == []
