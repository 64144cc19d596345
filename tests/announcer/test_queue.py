from hypothesis import given
from hypothesis import strategies as st

from edge_tts.announcer.announcement import Announcement
from edge_tts.announcer.queue import ALARM_PLACES, SpeakerQueue
from edge_tts.errors import Error
from edge_tts.request import PRIORITIES, Request


def rank(announcement):
    return PRIORITIES.index(announcement.request.priority)


@given(st.integers(1, 5), st.lists(st.sampled_from([*PRIORITIES, "alarm", "take"]), min_size=30, max_size=80))
def test_order_bounds_and_who_gives_way(size, steps):
    queue = SpeakerQueue(size)
    for number, step in enumerate(steps):
        before = list(queue)
        if step == "take":
            if queue.head:
                queue.remove(queue.head)
            continue
        newcomer = Announcement(Request("a", priority=step), None, number=number)
        try:
            displaced = queue.displaced_by(newcomer)
        except Error:
            assert len(before) >= (size + ALARM_PLACES if newcomer.is_alarm else size)
            assert all(rank(each) >= rank(newcomer) for each in before)
            continue
        if displaced is not None:
            assert len(before) >= (size + ALARM_PLACES if newcomer.is_alarm else size)
            assert rank(displaced) == min(map(rank, before)) < rank(newcomer)
            queue.remove(displaced)
        queue.add(newcomer)
        order = [(-rank(each), each.number) for each in queue]
        assert order == sorted(order)
        assert len(queue) <= size + ALARM_PLACES
        assert sum(not each.is_alarm for each in queue) <= size


def test_the_alarm_topic_goes_before_a_flood_of_alarms():
    queue = SpeakerQueue(1)
    for number in range(1 + ALARM_PLACES):
        queue.add(Announcement(Request("a", priority="alarm"), None, number=number))
    newcomer = Announcement(Request("b", priority="alarm"), None, number=99, on_alarm_topic=True)
    queue.remove(queue.displaced_by(newcomer))
    queue.add(newcomer)
    assert queue.head is newcomer
