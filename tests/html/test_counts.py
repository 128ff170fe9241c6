"""At every frame of every sample, the counts that the replay draws are those that the elements report themselves."""
import json
import re
from collections import Counter, defaultdict

from programs import SOURCE, ProgramTest, rows

SHORTER = {"fab": ("--until", 300, "--warmup", 0), "job_shop": ("--until", 100, "--warmup", 0)}


class Counts(ProgramTest):
    def replay_of(self, name, *words):
        self.call(name, "--replication", 1, *words, "--html", "page.html", "--csv", "values.csv")
        text = (self.folder / "page.html").read_text()
        return json.loads(text.partition('type="application/json">')[2].partition("</script>")[0])["replay"]

    def states(self, replay):
        """For each frame, the latest change of each node, after checking that its stays, the tokens, add up to it."""
        changes, steps = defaultdict(list), defaultdict(list)
        for change in replay["changes"]:
            changes[change[1]].append(change)
        for node, _, role, amount, _, start, end, *_ in replay["stays"]:
            count = amount if replay["nodes"][node]["onlyCounts"] else 1
            steps[start].append((node, role, count))
            steps[end].append((node, role, -count))
        latest, tokens = {}, Counter()
        for frame in range(len(replay["frames"])):
            latest.update((change[0], change) for change in changes[frame])
            for node, role, step in steps[frame]:
                tokens[node, role] += step
            for node in {step[0] for step in steps[frame] + changes[frame]}:
                self.assertEqual([tokens[node, role] for role in range(5)], latest[node][5:10])
            yield latest

    def test_every_sample(self):
        samples = [path.stem for path in (SOURCE / "samples").glob("*.cpp") if "run_program(" in path.read_text()]
        self.assertGreater(len(samples), 12)
        for name in samples:
            with self.subTest(name):
                replay = self.replay_of(name, *SHORTER.get(name, ()))
                texts, tuples = replay["texts"], replay["tuples"]
                numbers = {node["name"]: number for number, node in enumerate(replay["nodes"])
                           if not node["kind"].startswith("(")}
                seen = set()
                for frame, latest in zip(replay["frames"], self.states(replay)):
                    for row in tuples[frame[3]][1:]:
                        element, state = (texts[text] for text in tuples[row])
                        change = latest.get(numbers.get(element))
                        if change and (key := (row, *change[2:])) not in seen:
                            seen.add(key)
                            self.compare(replay["nodes"][change[0]], state, change, f"{element} at {frame[0]}")
                self.assertTrue(seen or not replay["paths"])

    def compare(self, node, state, change, where):
        own = {metric: float(value) for metric, value in re.findall(r"(\w+) ([-+.\de]+)(?:,|$)", state)}
        drawn = {"capacity": change[2], "in_use": change[4], "size": change[4]}
        if node["kind"] != "station":  # Its box has the servers and the line, which with its output are its contents.
            drawn["contents"] = change[4]
        if lines := [value for metric, value in own.items() if metric.endswith("still_waiting")]:
            own["lines"] = sum(lines)
            drawn["lines"] = change[6] - (0 if "entry_still_waiting" in own else change[10])
        for metric in own.keys() & drawn.keys():
            self.assertAlmostEqual(drawn[metric], own[metric], delta=1e-4 * own[metric], msg=f"{metric} of {where}")

    def test_the_states_of_a_station_add_up_to_its_shares(self):
        replay = self.replay_of("production_line", "--until", 600, "--buffer", 0, "--mean-gap", 2)
        self.assertEqual(replay["cutBy"], "")
        report = {row["metric"]: float(row["value"] or 0) for row in rows((self.folder / "values.csv").read_text())}
        times = [frame[0] for frame in replay["frames"]] + [600]
        shares = Counter()
        for start, end, latest in zip(times, times[1:], self.states(replay)):
            for node, _, capacity, broken, in_use, _, _, _, setting_up, blocked, *_ in latest.values():
                states = {"broken": broken, "setup": setting_up, "blocked": blocked,
                          "busy": in_use - setting_up - blocked, "starved": capacity - in_use - broken}
                for state, count in states.items() if replay["nodes"][node]["kind"] == "station" else ():
                    shares[f"{replay['nodes'][node]['name']}.{state}_share"] += count * (end - start) / 600
        self.assertTrue(all(shares[key] > 0 for key in ("saw.blocked_share", "saw.setup_share",
                                                        "old lathe.broken_share", "washer.starved_share")))
        for metric, share in shares.items():
            self.assertAlmostEqual(share, report[metric], msg=metric)

    def test_a_replay_that_follows_one_group_covers_days(self):
        replay = self.replay_of("fab", "--until", 2 * 1440, "--warmup", 0, "--replay-follow", "inspection")
        self.assertEqual([replay["cutBy"], replay["windowEnd"]], ["", 2 * 1440])
        self.assertEqual([node["name"] for node in replay["nodes"] if node["kind"] == "station"],
                         [f"inspection {number}" for number in (1, 2, 3)])
        self.assertIn("was to follow 'oven'", self.call("barbershop", "--replay-follow", "oven", "--html", "p").stderr)
