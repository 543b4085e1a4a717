import pytest

from bench.colleagues import audit, is_sound, write_society
from oat_asp.runtime.society.society import Society


def audited(folder, carry):
    names = write_society(folder, agents=2, jobs=3, sync=False)
    with Society(folder, folder / "store", carry=carry) as society:
        list(society.run(12))
    return audit(folder / "store", names)


def test_a_good_channel_passes_the_benchmarks_audit(tmp_path):
    found = audited(tmp_path, lambda _: [0])
    assert is_sound(found, 3)
    assert (found["speech acts"], found["commitments"]) == (12, 3)


@pytest.mark.parametrize(
    ("delays", "complaints"), [([], ["lost", "commitments disputed"]), ([0, 1], ["perceived twice"])]
)
def test_the_audit_notices_a_bad_one(tmp_path, delays, complaints):
    found = audited(tmp_path, lambda message: delays if message.type == "satisfy" else [0])
    assert [found[each] for each in complaints] == [3] * len(complaints)
    assert not is_sound(found, 3)
