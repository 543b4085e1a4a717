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
    assert [each["deadline"] for each in agent.standing("commitment")] == [59]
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
