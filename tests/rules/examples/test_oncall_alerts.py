"""The on-call agent behind Alertmanager: disorder, silences, storms, flaps, and what stops arriving."""

from datetime import UTC, datetime

import pytest

from oat_asp import Agent
from oat_asp.service.alerts import read_alerts


def alert(name="DiskFull", status="firing", start=0, **labels):
    labels = {"alertname": name, "severity": "critical"} | labels
    return {
        "status": status,
        "labels": labels,
        "startsAt": datetime.fromtimestamp(60 * start, UTC).isoformat(),
    }


class Desk:
    """Times are in minutes. Each call gives what was said, as (type, words)."""

    def __init__(self, agent):
        self.agent, self.minute = agent, 0

    def step(self, minute, percepts=()):
        self.minute = minute
        return [(said["type"], said["utterance"]) for said in self.agent.step(percepts, 60 * minute).speech]

    def post(self, minute, *alerts, **body):
        return self.step(minute, read_alerts({"alerts": list(alerts), **body}))

    def say(self, minute, words, speaker="Operator"):
        return self.step(minute, {"@type": "speech_act", "speaker": speaker, "utterance": words})

    def wait(self, until, every=5):
        return [
            said for minute in range(int(self.minute) + every, until + 1, every) for said in self.step(minute)
        ]


@pytest.fixture
def desk():
    with Agent("oncall") as agent:
        yield Desk(agent)


def types(said):
    return [kind for kind, _ in said]


@pytest.mark.parametrize("words", ["ack", "snooze DiskFull for 8 hours"])
@pytest.mark.parametrize("resolve_arrives", [False, True])
def test_a_later_start_is_a_new_incident_whoever_had_the_last(desk, words, resolve_arrives):
    desk.post(0, alert())
    assert types(desk.say(1, words)) == ["confirmation"]
    assert desk.post(5, alert()) == []
    desk.post(10, *[alert(status="resolved")] * resolve_arrives)
    assert types(desk.post(20, alert(start=20))) == ["warning"]


def test_an_acknowledgment_lapses(desk):
    desk.post(0, alert())
    desk.say(1, "ack")
    assert desk.post(235, alert()) == []
    assert desk.step(242) == [
        ("reminder", "Your hold on this has lapsed, and it is still open: DiskFull is firing.")
    ]


def test_an_old_resolve_does_not_clear_a_new_outage(desk):
    desk.post(0, alert())
    desk.post(10, alert(start=10))
    assert desk.post(11, alert(status="resolved")) == []
    assert types(desk.wait(30)) == ["reminder"]


def test_a_firing_just_behind_its_resolve_pages_nobody_and_is_mentioned_unless_a_resolve_follows(desk):
    for name in "AB":
        desk.post(0, alert(name))
    desk.post(1, alert("A", "resolved"), alert("B", "resolved"))
    assert desk.post(2, alert("A"), alert("B")) == []
    assert desk.post(3, alert("B", "resolved")) == []
    [(kind, words)] = desk.wait(60)
    assert (kind, words[:25]) == ("update", "A was reported as firing ")


def test_twins_are_told_apart_in_pages_acknowledgments_and_all_clears(desk):
    prod, test = (alert("PodDown", namespace=name) for name in ("prod", "test"))
    [(_, page)] = desk.post(0, prod | {"annotations": {"runbook_url": "wiki/pods"}})
    assert page == "Please look now: PodDown is firing [namespace=prod], see wiki/pods."
    desk.post(0, test)
    assert desk.say(1, "ack PodDown in prod")[0][1] == "Acknowledged for 240 min: PodDown [namespace=prod]."
    assert desk.post(2, test | {"status": "resolved"}) == [
        ("all_clear", "PodDown [namespace=test] is resolved.")
    ]


def test_a_warning_that_becomes_critical_is_worse_and_not_resolved(desk):
    desk.post(0, alert(severity="warning"))
    desk.say(1, "ack")
    said = desk.post(5, alert(status="resolved", severity="warning"), alert(start=5))
    assert said == [("warning", "Please look now: It has got worse, to critical: DiskFull is firing.")]
    assert types(desk.post(6, alert(status="resolved", start=5), alert(start=6, severity="warning"))) == [
        "update"
    ]


def test_grave_severities_are_grave_in_any_spelling(desk):
    odd = (" Critical ", "critical-page", "Priority 1", "sev_01", "P1 - Critical", "pager")
    for severity in ("P1", "sev1", "SEV-1", "Fatal", "emergency", "PAGE", "p0", *odd):
        assert "Please look now" in desk.post(0, alert(severity, severity=severity))[0][1], severity


def test_a_severity_that_only_resembles_a_grave_one_is_not(desk):
    for severity in ("non-critical", "p10", "sev3", "s1mple"):
        assert desk.post(0, alert(severity, severity=severity)) == [("warning", f"{severity} is firing.")]


@pytest.mark.parametrize("resolve_arrives", [False, True])
@pytest.mark.parametrize("start", ["1970-01-01T02:00:00Z", "9999-12-31T23:59:59Z"])
def test_a_start_in_the_future_hides_no_later_outage(desk, start, resolve_arrives):
    desk.post(0, alert() | {"startsAt": start})
    desk.say(1, "ack")
    desk.post(5, *[alert(status="resolved") | {"startsAt": start}] * resolve_arrives)
    assert desk.post(6, alert(), alert() | {"startsAt": "0002-01-01T00:00:00Z"}) == []
    assert types(desk.post(20, alert(start=20))) == ["warning"]


@pytest.mark.parametrize("together", [False, True])
def test_an_outage_whose_resolve_overtakes_it_is_told_once(desk, together):
    late = [alert(status="resolved"), alert()]
    said = desk.post(1, *late) if together else desk.post(1, late[0]) + desk.post(1.1, late[1])
    assert said + desk.post(1.2, *late) == [("all_clear", "DiskFull fired briefly, and is resolved.")]


def test_a_host_is_named_without_its_port(desk):
    desk.post(0, alert(instance="db-1:9100"), alert(instance="db-2:9100"))
    [(_, reply)] = desk.say(1, "I'm looking into the DiskFull alert on db-1")
    assert reply == "Acknowledged for 240 min: DiskFull on db-1:9100."


def test_an_alert_that_goes_quiet_is_asked_about_once(desk):
    desk.post(0, alert())
    said = desk.wait(480, every=10)
    assert said[-1][0] == "question" and types(said).count("question") == 1 and len(said) <= 7
    assert "reminder" in types(desk.post(481, alert()))


def test_flapping_is_damped(desk):
    said = []
    for start in range(0, 16, 4):
        said += desk.post(start, alert(start=start)) + desk.post(
            start + 2, alert(status="resolved", start=start)
        )
    assert types(said) == ["warning", "all_clear", "warning"]
    assert types(desk.wait(60)) == ["all_clear"]


def test_500_alerts_of_one_name_cost_a_few_messages_and_hide_no_other(desk):
    desk.post(0, alert("Acked"))
    desk.say(0, "ack")
    said = []
    for batch in range(10):
        nodes = [alert("NodeDown", instance=f"n{50 * batch + n}") for n in range(50)]
        others = [alert("ApiDown"), alert("Acked", start=6)] * (batch == 6)
        heard = [words for _, words in desk.post(batch, *nodes, *others)]
        assert not others or heard == [
            "Please look now: Acked is firing.",
            "Please look now: ApiDown is firing.",
        ]
        said += [words for words in heard if "NodeDown" in words]
    assert len(said) == 4 and all("50 × NodeDown" in words for words in said)
    assert any("300 × NodeDown" in words for _, words in desk.step(16))


def test_a_storm_that_starts_in_twos_and_threes_costs_no_more(desk):
    hosts = iter(range(500))
    sizes = {0: 2, 0.05: 3, 0.1: 3, 0.3: 15, 0.6: 15, 1.2: 30, 5: 30}
    posts = {at: [alert(instance=f"n{next(hosts)}") for _ in range(size)] for at, size in sizes.items()}
    assert sum(len(desk.post(at, *alerts)) for at, alerts in posts.items()) == 4


def test_a_storm_of_two_severities_costs_no_more_and_hides_no_first_critical_alert(desk):
    def storm(name, minute, severities):
        hosts = range(20 * minute, 20 * minute + 20)
        return desk.post(minute, *(alert(name, instance=f"n{n}", severity=severities[n % 2]) for n in hosts))

    assert sum(len(storm("Mixed", minute, ("warning", "critical"))) for minute in range(4)) == 4
    for minute in range(4, 8):
        storm("Slow", minute, ("warning", "warning"))
    assert all(desk.post(8, alert("Slow", instance=host)) for host in ("db-1", "db-2"))


def test_a_storm_of_many_names_is_gathered_by_the_labels_that_it_shares(desk):
    said = [each for n in range(30) for each in desk.post(n / 600, alert(f"A{n}", env="prod", rack="r7"))]
    assert len(said) == 10
    assert "ApiDown" in desk.post(0.1, alert("ApiDown", env="prod"))[0][1]
    [(_, digest)] = desk.step(0.75)
    assert "20 in all, with env=prod and rack=r7" in digest and all(f"A{n}" in digest for n in range(10, 30))


def test_a_critical_alert_that_ends_while_it_waits_is_still_told(desk):
    for host in "abcd":
        waited = desk.post(0, alert(instance=host)) == []
    assert waited
    assert desk.post(0.1, alert(status="resolved", instance="d")) == [
        ("all_clear", "DiskFull on d fired briefly, and is resolved.")
    ]


def test_a_critical_alert_that_is_acknowledged_unseen_is_still_announced(desk):
    for host in "abcd":
        desk.post(0, alert(instance=host))
    desk.say(0.1, "ack DiskFull")
    [(kind, words)] = desk.wait(60)
    assert kind == "warning" and "on d" in words


def test_a_missing_heartbeat_is_an_incident(desk):
    beat = alert("Watchdog", severity="none")
    assert [said for minute in range(5) for said in desk.post(minute, beat)] == []
    [(kind, words)] = desk.wait(10, every=1)
    assert kind == "warning" and "heartbeat Watchdog is missing" in words
    assert desk.post(11, beat) == [("all_clear", "Watchdog is reporting again.")]


def test_a_cut_group_is_told_once_and_again_when_the_cut_doubles(desk):
    assert "7 in all" in desk.post(0, truncatedAlerts=7)[0][1]
    assert desk.post(1, truncatedAlerts=9) == []
    assert "40 in all" in desk.post(2, truncatedAlerts=40)[0][1]


def test_the_operator_lists_snoozes_hands_over_and_resolves_in_words(desk):
    desk.post(0, alert("A1"), alert("B2"), alert("C3"))
    assert desk.say(1, "snooze A1 for 2 hours") == [("confirmation", "Snoozed for 120 min: A1.")]
    assert sorted(types(desk.say(1, "hand B2 over to Lead"))) == ["confirmation", "escalation"]
    assert desk.say(1, "resolve C3") == [("confirmation", "Closed on your word: C3.")]
    [(_, listed)] = desk.say(2, "what is open?")
    assert listed == "Open now: 2 in all: A1 (snoozed: Operator) and B2 (handed over: Lead)."
    assert types(desk.say(3, "ack", "Lead")) == ["confirmation", "stand_down"]
    assert desk.wait(100, every=20) == []
    assert types(desk.say(101, "I am not on it")) == ["repair"]
