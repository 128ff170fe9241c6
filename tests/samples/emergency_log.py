"""emergency_log.py SEED: prints a made-up log of visits, from a simulator that shares nothing with pucksim."""
import heapq
import random
import sys
from datetime import date, datetime, timedelta

START = datetime(2027, 4, 19)
HOLIDAY = date(2027, 5, 3)
HOUR = 3600
END = 28 * 24 * HOUR
PER_HOUR = [2.6, 2.1, 1.8, 1.6, 1.5, 1.5, 1.8, 2.6, 4.2, 5.8, 6.6, 6.8,
            6.5, 6.2, 5.9, 5.8, 5.9, 6.1, 6.3, 6.0, 5.3, 4.6, 3.9, 3.2]
DUTIES = [(7, 15), (11, 19), (15, 23), (23, 31)]
DOCTORS = {"weekday": [3, 1, 4, 2], "other": [3, 0, 4, 2]}


def on_duty(second: int) -> int:
    day, hour = divmod(second // HOUR, 24)
    doctors = 0
    for begun, since in (day, hour), (day - 1, hour + 24):
        when = START + timedelta(days=begun)
        rota = DOCTORS["weekday" if when.weekday() < 5 and when.date() != HOLIDAY else "other"]
        doctors += sum(count for count, (first, last) in zip(rota, DUTIES) if first <= since < last)
    return doctors


def made_up_log(seed: int) -> str:
    dice = random.Random(seed)
    visits: list[tuple[int, bool, int]] = []
    time = 0.0
    while (time := time + dice.expovariate(max(PER_HOUR) / HOUR)) < END:
        if dice.random() * max(PER_HOUR) < PER_HOUR[int(time) // HOUR % 24]:
            is_major = dice.random() < 0.35
            minutes = dice.gammavariate(4, 16) if is_major else dice.lognormvariate(3.1, 0.55)
            visits.append((int(time), is_major, round(60 * minutes)))

    seen: dict[int, int] = {}
    waiting: list[tuple[bool, int]] = []
    ends: list[int] = []
    arrived = second = 0
    while len(seen) < len(visits):
        while ends and ends[0] <= second:
            heapq.heappop(ends)
        while arrived < len(visits) and visits[arrived][0] <= second:
            heapq.heappush(waiting, (not visits[arrived][1], arrived))
            arrived += 1
        while waiting and len(ends) < on_duty(second):
            _, patient = heapq.heappop(waiting)
            seen[patient] = second
            heapq.heappush(ends, second + visits[patient][2])
        second = min([(second // HOUR + 1) * HOUR, *ends[:1], *(visit[0] for visit in visits[arrived:arrived + 1])])

    def shown(since_start: int) -> datetime:
        return START + timedelta(seconds=since_start)

    return "class,arrived,seen,left\n" + "".join(
        f"{'major' if is_major else 'minor'},{shown(at)},{shown(seen[i])},{shown(seen[i] + length)}\n"
        for i, (at, is_major, length) in enumerate(visits))


if __name__ == "__main__":
    print(made_up_log(int(sys.argv[1])), end="")
