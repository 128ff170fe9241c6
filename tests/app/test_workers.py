"""Runs cannot disturb each other, a model must repeat itself, and a repeat leaves no trace."""
import json
import os
import pty
import resource
import select
import signal
import subprocess
import time
from pathlib import Path

from programs import ProgramTest, program, rows

DEATHS = [("fault", "Segmentation fault"), ("abort", "Aborted"), ("overflow", "a stack overflow"),
          ("exit", r"exit\(0\)"), ("kill", "killed")]


def values(done, metric="arrivals"):
    return {int(row["replication"]): float(row["value"]) for row in rows(done.stdout) if row["metric"] == metric}


def lines_of(count):
    return sorted(f"{number}{part}" for number in range(1, count + 1) for part in "ab")


class Hazards(ProgramTest):
    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))

    def study(self, hazard, words="", **options):
        return self.call("hazards", "--hazard", hazard, *words.split(), **options)

    def start_stuck(self, words, **options):
        """Returns the program, and the id of the worker that will never finish."""
        process = subprocess.Popen([program("hazards"), "--hazard", "stuck", *words.split()], cwd=self.folder,
                                   **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process, int(process.stdout.readline().split()[-1])

    def take_lines(self):
        path = self.folder / "mine.txt"
        lines = sorted(path.read_text().split())
        path.unlink()
        return lines


class Isolation(Hazards):
    def test_a_global_that_each_run_resets_is_right(self):
        done = self.study("none", "--customers 2000 --replications 40 --jobs 4 --csv -")
        self.assertEqual(list(values(done).values()), [2000] * 40)

    def test_a_crash_names_the_puck_once(self):
        for hazard in ("fault", "abort", "overflow"):
            told = self.study(hazard, "--replications 5", status=1).stderr
            self.assertRegex(told, r"#\d+ at time 7.25 \(last at .*hazards.cpp:\d+\)")
            self.assertEqual(told.count("(last at "), 1, told)

    def test_a_death_loses_only_its_own_run(self):
        for hazard, cause in DEATHS:
            for jobs in (1, 3):
                words = f"--replications 50 --jobs {jobs} --store {hazard}{jobs}.db --csv -"
                done = self.study(hazard, words, status=1)
                self.assertRegex(done.stderr, f"replication 3 of scenario 'base' failed: .*{cause}.*\n"
                                              f"  To repeat it: .* --replication 3 --hazard {hazard}\n")
                self.assertEqual(values(done), {number: 20 for number in range(1, 51) if number != 3})
                self.assertEqual(self.call("hazards", "--merge", f"{hazard}{jobs}.db", "--csv", "-", status=1).stdout,
                                 done.stdout)

    def test_every_mode_survives_a_death(self):
        for words in ("--replication 3", "--replication 3 --html p.html", "--replications 4 --check-ties",
                      "--precision arrivals=1", "--replication 3 --batches 4 --until 20"):
            self.assertIn("failed: it called exit(0)", self.study("exit", words, status=1).stderr, words)
        self.assertIn("replication 3 of scenario 'base' failed: it called exit(0)",
                      self.study("exit", "--suggest-warmup --until 20", status=2).stderr)
        done = self.study("fault", "--sweep at=1,2 --batches 4 --until 20 --csv -", status=1)
        self.assertEqual(len([row for row in rows(done.stdout) if row["metric"] == "desk.utilisation"]), 4)

    def test_guards_by_mprotect_do_not_run_out(self):
        done = self.study("crowd", "--replications 24 --jobs 24 --csv -", env={"PUCKSIM_STACK_GUARD": "mprotect"})
        self.assertEqual(len(values(done)), 24)

    def test_workers_end_with_their_parent(self):
        process, worker = self.start_stuck("--replications 5")
        self.assertNotEqual(worker, process.pid)
        process.kill()
        self.assertEqual(process.communicate(timeout=60)[0], "")  # The worker has the same pipe.

    def test_a_debugger_finds_the_runs_in_one_process(self):
        done = subprocess.run(["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-ex", "break strike",
                               "-ex", "run --replications 5 --jobs 2", program("hazards")], stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=300, check=False)
        self.assertRegex(done.stdout, r"Breakpoint 1, .*strike")

    def test_what_the_model_prints_comes_once(self):
        printed = self.study("prints", "--replications 30 --jobs 3 --check-ties --html p.html --store s.db",
                             env={"GREETING": "1"}).stdout.splitlines()
        self.assertEqual(sorted(line[5:] for line in printed if line.startswith("line ")), lines_of(30))
        self.assertEqual(printed.count("hello"), 1)

    def test_a_stream_that_outlives_the_runs_has_each_line_once(self):
        for hazard in ("static stream", "late stream"):
            for count in (1, 30):
                self.call("hazards", "--hazard", hazard, "--replications", count, "--jobs", 3, "--html", "p.html")
                self.assertEqual(self.take_lines(), lines_of(count), hazard)
        done = self.study("none", "--replications 30 --jobs 3 --html p.html", env={"OPEN_STREAM": "1"})
        self.assertRegex(done.stderr, "one at a time, because the program has .*mine.txt open")
        self.assertEqual(self.take_lines(), lines_of(30) + ["heading"])

    def test_exit_in_the_programs_own_process_is_no_success(self):
        self.assertIn("replication 3 of scenario 'base' crashed",
                      self.study("exit", "--replications 5", env={"OPEN_STREAM": "1"}, status=1).stderr)

    def test_workers_do_not_share_a_position_in_a_file(self):
        self.write("length.txt", "0.25\n")
        done = self.call("hazards", "--hazard", "reads global", "--replications", 300, "--jobs", 4, "--csv", "-")
        self.assertEqual(set(values(done, "length").values()), {0.25})


class Repeating(Hazards):
    def test_a_model_that_does_not_repeat_itself_fails(self):
        for hazard in ("rand", "generator", "device", "uncleared"):
            for words in ("", "--replications 2 --jobs 2", "--replications 50 --jobs 1", "--batches 4 --until 20",
                          "--suggest-warmup --until 20", "--customers 200000"):
                done = self.study(hazard, words, status=1)
                self.assertRegex(done.stderr, r"does not repeat itself.*rand\(\)")
                self.assertEqual(done.stdout, "")
        self.study("rand", "--replications 5 --no-repeat-check")

    def test_one_bad_scenario_among_many_is_found_and_its_store_is_not_believed(self):
        self.assertIn("scenario 'hazard=rand'", self.call(
            "hazards", "--sweep", "hazard=a,b,rand,c,d", "--store", "s.db", status=1).stderr)
        self.assertIn("did not repeat itself", self.refusal("hazards", "--merge", "s.db"))

    def test_a_value_that_is_kept_from_another_scenario_is_found(self):
        for words in ("--sweep customers=5,6 --jobs 1", "--sweep customers=5,6 --batches 2 --until 9"):
            self.assertIn("cached was", self.study("cached", words, status=1).stderr)

    def test_a_store_notices_a_changed_side_file(self):
        self.write("length.txt", "0.25")
        self.study("reads", "--replications 5 --store s.db")
        self.study("reads", "--replications 6 --store s.db")
        before = (self.folder / "s.db").read_bytes()
        self.write("length.txt", "0.75")
        for words in ("--replications 9", "--replications 6", "--sweep customers=7,8"):
            self.assertIn("was 0.75 in place of 0.25", self.study("reads", words + " --store s.db", status=2).stderr)
        self.assertEqual((self.folder / "s.db").read_bytes(), before)

    def test_repeats_leave_the_models_files_alone(self):
        for hazard in ("appends", "shell"):
            for count in (3, 5):
                self.study(hazard, f"--replications {count} --check-ties --html p.html --store {hazard}.db"
                           if hazard == "appends" else f"--replications {count} --store {hazard}.db")
            self.assertEqual(self.take_lines(), lines_of(5), hazard)
        self.study("renames", "--replications 5 --jobs 1 --check-ties --html p.html")
        self.assertEqual(self.take_lines(), ["5b"])
        self.assertIn('"frames"', (self.folder / "p.html").read_text())

    def test_a_model_that_a_repeat_would_mislead_is_not_blamed(self):
        words = ["hazards", "--hazard", "reads back", "--replications", 4, "--jobs", 1]
        for _ in range(2):
            done = self.call(*words, "--store", "s.db", "--csv", "-")
            self.assertEqual(values(done, "length"), {1: 0.5, 2: 0.333333, 3: 0.25, 4: 0.2})
        self.assertIn("the ties cannot be checked", self.call(*words, "--check-ties", status=2).stderr)
        self.assertEqual(values(self.study("stdin", "--csv -", typed="0.125"), "length"), {1: 0.125})

    def test_going_back_in_the_debugger_writes_nothing_twice(self):
        for hazard in ("appends", "static stream"):
            for typed in ("continue\ngoto 0\ncontinue\ncontinue\n", "until 2\nback 3\nstep\nback\ncontinue\ncontinue\n",
                          "continue\ngoto 1\nquit\n"):
                self.call("hazards", "--hazard", hazard, "--debug", typed=typed)
                self.assertEqual(self.take_lines(), lines_of(1), typed)


class Watching(Hazards):
    def test_a_trace_reaches_the_last_event_before_a_death(self):
        for hazard, _ in DEATHS:
            printed = self.study(hazard, "--replication 3 --trace -", status=1).stdout
            self.assertRegex(printed.splitlines()[-1], r" 7.25 +bug#\d+ +runs")
            self.study(hazard, "--replication 3 --trace t.txt", status=1)
            self.assertEqual((self.folder / "t.txt").read_text(), printed)
        self.study("stuck", "--replication 3 --trace t.json --time-limit 0.5", status=1)
        self.assertEqual(json.loads((self.folder / "t.json").read_text())["traceEvents"][-1]["ts"], 7.25e6)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["t.json", "t.txt"])

    def test_a_time_limit_fails_only_the_run_that_passes_it(self):
        done = self.study("stuck", "--replications 9 --jobs 1 --time-limit 1s --csv -", status=1)
        self.assertIn("replication 3 of scenario 'base' failed: it passed the time limit of 1 s, "
                      "at simulated time 7.25", done.stderr)
        self.assertEqual(len(values(done)), 8)
        self.assertIn("above 0", self.refusal("hazards", "--time-limit", 0))

    def test_a_straggler_is_named_and_again_on_ctrl_c(self):
        process, worker = self.start_stuck("--replications 9 --jobs 2 --store s.db")
        named = "hazards: replication 3 of scenario 'base' has taken .* s to reach simulated time 7.25, "
        self.assertRegex(process.stderr.readline(), named + "far longer")
        self.assertIn("--replication 3 --hazard stuck", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.assertRegex(process.stderr.read(), named + "and was interrupted")
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertFalse(Path(f"/proc/{worker}").exists())
        self.assertEqual(len(values(self.call("hazards", "--merge", "s.db", "--csv", "-", status=1))), 8)

    def test_long_runs_that_are_alike_are_no_stragglers(self):
        done = self.call("study", "--replications", 3, "--jobs", 3, "--no-repeat-check", env={"PAUSE_MS": "2200"})
        self.assertEqual(done.stderr, "")

    def test_a_terminal_shows_the_simulated_time(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.start_stuck("--replication 3", stderr=terminal)
        shown, end = b"", time.monotonic() + 60
        while b"7.25" not in shown and time.monotonic() < end:
            shown += os.read(screen, 999) if select.select([screen], [], [], 1)[0] else b""
        self.assertIn(b"At simulated time 7.25", shown)
