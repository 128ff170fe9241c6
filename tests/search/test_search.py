"""Searches, requirements, samples and the wide table, from the command line."""
import json
import os
import shlex
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from typing import Any

from programs import ProgramTest, program, rows

SEARCH = ["--search", "tellers=1..8", "--search", "mood", "--mean-gap", "0.4", "--highest", "tellers.utilisation",
          "--require", "tellers.mean_wait<=30s", "--budget", "120"]
SAMPLES = ["--sample", "opening=Uniform(1h, 3h)", "--sample", "mean-gap=Triangular(0.5, 1, 2)", "--samples", "40"]


class Decisions(ProgramTest):
    def json(self, *words: object) -> Any:
        return json.loads(self.out("study", *words, "--json", "-"))

    def stored_runs(self) -> int:
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{self.folder}/s.db?mode=ro", uri=True)) as store:
            return int(store.execute("SELECT count(*) FROM runs").fetchone()[0])
        return 0

    def test_a_search_gives_one_answer_however_it_is_run(self) -> None:
        found = self.json(*SEARCH, "--jobs", 1, "--wide-csv", "all.csv", "--check-ties")
        self.assertEqual(len(rows((self.folder / "all.csv").read_text())), found["search"]["runs"])
        self.assertLessEqual(found["search"]["runs"], 120)
        wait = found["best"]["estimates"]["tellers.mean_wait"]
        self.assertLessEqual(wait["mean"] + wait["half_width"], 0.5)
        again = self.json(*shlex.split(found["search"]["command"])[1:])["scenarios"][0]
        self.assertEqual((again["parameters"], again["estimates"]),
                         (found["best"]["parameters"], found["best"]["estimates"]))
        self.assertIn(f"The best is {found['best']['name']}\n", self.out("study", *SEARCH))

        with subprocess.Popen([program("study"), *SEARCH, "--store", "s.db"], cwd=self.folder, start_new_session=True,
                              env={**os.environ, "PAUSE_MS": "100"}, stdout=subprocess.DEVNULL) as slow:
            while self.stored_runs() < 15 and slow.poll() is None:
                time.sleep(0.02)
            os.killpg(slow.pid, signal.SIGKILL)
        self.assertIn("has not finished", self.refusal("study", "--merge", "s.db"))
        self.assertEqual(self.json(*SEARCH, "--jobs", 3, "--store", "s.db"), found)
        self.assertEqual(self.stored_runs(), found["search"]["runs"])
        merged = self.json("--merge", "s.db")["scenarios"]
        self.assertEqual({one["name"]: one["estimates"] for one in merged},
                         {one["name"]: one["estimates"] for one in found["scenarios"]})

    def test_it_says_when_there_is_no_answer(self) -> None:
        hopeless = ["--search", "tellers=1..3", "--lowest", "weight", "--require", "opening>1", "--budget", "20"]
        self.assertIn("No answer was found that meets opening > 1 with 95% confidence", self.out("study", *hopeless))
        self.assertIsNone(self.json(*hopeless)["best"])

    def test_a_sweep_has_requirements_and_a_baseline(self) -> None:
        sweep = ["--sweep", "opening=1..4", "--replications", "3", "--lowest", "opening", "--baseline", "opening=3"]
        found = self.json(*sweep, "--require", "opening>=2")
        self.assertEqual(found["best"]["parameters"]["opening"], "2")
        self.assertEqual([(one["requirements"], one["differences"]["opening"]["mean"]) for one in found["scenarios"]],
                         [("missed", -2), ("met", -1), ("met", 0), ("met", 1)])
        text = self.out("study", *sweep, "--require", "opening>9")
        self.assertRegex(text, r"minus the baseline\n +opening=1 .* -2")
        self.assertIn("No scenario was found that meets the requirements", text)
        hours = self.json("--sweep", "opening=30min,1h", "--baseline", "opening=1h", "--store", "s.db")
        self.assertEqual(hours["baseline"], "opening=60")
        self.assertEqual(self.json("--merge", "s.db", "--baseline", "opening=1h")["baseline"], "opening=60")

    def test_scenarios_and_shards_face_the_same_samples(self) -> None:
        study = [*SAMPLES, "--replications", "2", "--sweep", "tellers=1,2", "--require", "opening<=2.5h"]
        table = rows(self.out("study", *study, "--wide-csv", "-"))
        self.assertEqual([row["mean_gap"] for row in table[:80]], [row["mean_gap"] for row in table[80:]])
        self.assertEqual(sorted(int((float(row["opening"]) - 60) // 3) for row in table[:80:2]), list(range(40)))
        self.assertTrue(all(abs(float(row["opening"]) - float(row["metric.opening"])) < 1e-6 for row in table))
        found = self.json(*study)["scenarios"]
        self.assertEqual(found[0]["estimates"]["opening"]["n"], 40)
        self.assertEqual(found[0]["chances_of_failing"][0]["value"], 0.25)
        self.assertEqual(found[0]["sensitivity"]["opening"]["effects"][0]["input"], "opening")
        for shard in (1, 2):
            self.out("study", *study, "--shard", f"{shard}/2", "--store", f"{shard}.db")
        self.assertEqual(self.json("--merge", "1.db", "2.db", *study[-2:])["scenarios"], found)
        self.assertIn("has samples = 40, 2, opening=", self.refusal("study", "--store", "1.db"))
        self.out("study", "--store", "plain.db")
        self.assertIn("has samples = none", self.refusal("study", *SAMPLES, "--store", "plain.db"))

    def test_a_sample_that_fails_can_be_repeated(self) -> None:
        done = self.call("study", *SAMPLES, "--fail-at", 7, "--wide-csv", "-", status=1)
        command = shlex.split(done.stderr.split("To repeat it: ")[1].splitlines()[0])
        [again] = rows(self.call("study", *command[1:], "--wide-csv", "-", status=1).stdout)
        self.assertLessEqual(again.items(), rows(done.stdout)[6].items())

    def test_the_command_names_the_source_that_pucksim_ran(self) -> None:
        done = subprocess.run(["my model.cpp", *SEARCH], executable=program("study"), cwd=self.folder, text=True,
                              capture_output=True, check=True)
        self.assertIn("To run it: pucksim run 'my model.cpp' --seed 1 ", done.stdout)

    def test_misuse_is_refused(self) -> None:
        for words, cause in {
            "--search tellers=1..8": "needs one --lowest",
            "--search tellers=0..8 --lowest weight": "from 1 to 8",
            "--search tellers=5..2 --lowest weight": "go upwards",
            "--search tellers --lowest weight": "needs a range",
            "--search tellers=1..8 --tellers 2 --lowest weight": "cannot be given a value",
            "--search tellers=1..8 --sweep log=1,2 --lowest weight": "with no sweep",
            "--search tellers=1..8 --lowest weight --replications 5": "--budget",
            "--search tellers=1..8 --lowest wieght": "Did you mean 'weight'",
            "--search tellers[2]=1..8 --lowest weight": "is no list",
            "--budget 100": "needs --search",
            "--require weight=3": "in quotes for the shell",
            "--sweep tellers=1,2 --baseline tellers=3": "there is no scenario",
            "--sample mood=Uniform(0,1)": "cannot be sampled",
            "--sample mean-gap=Normal(1,1)": "Choose a distribution that keeps to that",
            "--sample tellers=Uniform(1,3) --tellers 2": "cannot be given a value",
            "--sample mean-gap=1..2": "'mean-gap=Uniform(1, 2)'",
            "--sample mean-gap=Uniform(1,2) --merge s.db": "does not go with --sample",
            "--require weight=<40": "must have <=",
            "--require 30<=weight<=40": "has two limits",
            "--search tellers=1-8 --lowest weight": "write 1..8",
            "--search tellers=1:8 --lowest weight": "write 1..8",
            "--search tellers=[1,8] --lowest weight": "write 1..8",
            "--samples 10": "needs --sample",
        }.items():
            with self.subTest(words):
                self.assertIn(cause, self.refusal("study", *words.split()))
