"""The options of a model's program, and the files that it writes."""
import json
import os
import pty
import resource
import shlex
import statistics
import subprocess

from programs import ProgramTest, program, rows

OLD_CSV = "scenario,replication,metric,value\n"


class Options(ProgramTest):
    def test_help_gives_each_parameter_with_its_range_and_default(self):
        text = " ".join(self.out("study", "--help").split())
        self.assertIn("--tellers N How many; a whole number from 1 to 8 [2]", text)
        self.assertIn("--mood NAME Of the tellers; one of calm, hurried [calm]", text)
        self.assertIn("--until TIME End each run then [50]", text)

    def test_bad_values_are_refused_by_name(self):
        for words, message in [
            ("--tellers 9", "tellers is '9', but must be a whole number from 1 to 8"),
            ("--teller 2", "there is no option --teller. Did you mean '--tellers'?"),
            ("--mean-gap 1,5", "mean_gap is '1,5', but must be a number above 0"),
            ("--mood sad", "mood is 'sad', but must be one of calm, hurried"),
            ("--tellers", "--tellers"), ("--tellers 1 --tellers 2", "--tellers"), ("7", "'7' belongs to no option"),
            ("--sweep tellers=1..9", "tellers is '9'"), ("--sweep teler=1", "no parameter 'teler'"),
            ("--sweep tellers=1,2 --tellers 3", "tellers is swept"),
            ("--replications 0", "replications is '0'"), ("--seed -1", "seed is '-1'"), ("--jobs 0", "jobs is '0'"),
            ("--warmup 1h", "the warm-up must end before"), ("--until soon", "the time 'soon'"),
            ("--shard 4/3", "shard is '4/3'"), ("--shard 1/3", "would be lost"), ("--confidence 1", "confidence is"),
            ("--weights none.csv", "none.csv: cannot be read"), ("--csv - --json -", "cannot both"),
            ("--csv --check-ties", "--csv needs a value"), ("--batches 5 --replications 9", "cuts up one run"),
        ]:
            self.assertIn(message, self.refusal("study", "--chatty=true", *words.split()), words)

    def test_spellings_of_one_value_give_one_result(self):
        plain = self.out("study", "--mean-gap", "0.5", "--mood", "hurried", "--until", "120", "--csv", "-")
        self.assertEqual(self.out("study", "--mean_gap=.50", "--MOOD", "Hurried", "--until", "2h", "--csv", "-"), plain)
        self.assertNotEqual(self.out("study", "--until", "120", "--csv", "-"), plain)

    def test_a_parameter_keeps_a_name_that_an_option_has(self):
        self.assertEqual(self.results("study", "--log", 4)["weight"], 5)

    def test_scenarios_come_in_the_order_of_their_file_and_combine_with_the_rest(self):
        (self.folder / "plans").mkdir()
        self.write("plans/w.csv", "weight\n7\n")
        self.write("plans/s.toml", '[today]\n["a plan"]\nTellers = 3\nmean_gap = 0.5\nweights = "w.csv"\n')
        study = json.loads(self.out("study", "--scenarios", "plans/s.toml", "--tellers", 1, "--sweep",
                                    "mood=calm,hurried", "--json", "-"))
        self.assertEqual([(s["name"], s["parameters"]["tellers"], s["estimates"]["weight"]["mean"])
                          for s in study["scenarios"]],
                         [("today mood=calm", "1", 1), ("today mood=hurried", "1", 1),
                          ("a plan mood=calm", "3", 7), ("a plan mood=hurried", "3", 7)])

    def test_a_time_may_have_a_unit(self):
        for words, minutes in [([], 0.5), (["--opening", "2h"], 120), (["--opening", "20s"], 1 / 3)]:
            self.assertEqual(self.results("study", *words)["opening"], minutes)
        self.assertIn("opening is '11h', but must be a time from 0 to 600", self.refusal("study", "--opening", "11h"))

    def test_one_scenario_of_a_file_can_be_chosen(self):
        words = ["--scenarios", self.write("s.toml", "[summer]\n[winter]\nlog = 4\n"), "--scenario"]
        self.assertEqual(self.results("study", *words, "winter", "--profile")["weight"], 5)
        self.assertIn("Did you mean 'winter'?", self.refusal("study", *words, "wintr"))

    def test_a_bad_scenario_file_gives_its_line(self):
        for text, message in [("[a]\n\ntellers = 0\n", "s.toml, line 3: scenario 'a': tellers is '0'"),
                              ("[a]\nteller = 1\n", "line 2: scenario 'a': there is no parameter 'teller'"),
                              ("[a]\nmean_gap = 1,5\n", "s.toml, line 2"), ("tellers = 1\n", "is in no scenario"),
                              ("[a]\ntellers = [1, 2]\n", "use a sweep"), ("[a]\n[a]\n", "line 2"),
                              ("[gap1.5]\n", "needs quotes"), ("# nothing\n", "has no scenario")]:
            self.assertIn(message, self.refusal("study", "--scenarios", self.write("s.toml", text)))

    def test_a_failure_comes_with_the_command_that_repeats_it(self):
        done = self.call("study", "--replications", 5, "--fail-at", 4, "--seed", 9, "--note", "it's $HOME",
                         "--csv", "-", status=1)
        self.assertEqual({row["replication"] for row in rows(done.stdout) if row["metric"] == "weight"}, set("1235"))
        failure, command = done.stderr.splitlines()[:2]
        self.assertRegex(failure, r"replication 4 of scenario 'base' failed: customer#1 at time .*study.cpp:\d+")
        words = shlex.split(command.split("To repeat it: ")[1])
        self.assertIn("it's $HOME", words)
        self.assertEqual(self.call("study", *words[1:], status=1).stderr.splitlines()[0], failure)

    def test_a_failure_under_batches_spares_the_other_scenarios(self):
        done = self.call("study", "--batches", 4, "--sweep", "fail-at=0,1", "--csv", "-", status=1)
        self.assertIn("--replication 1 --fail-at 1\n", done.stderr)
        self.assertEqual({(row["scenario"], row["replication"]) for row in rows(done.stdout)},
                         {("fail-at=1", "1"), *(("fail-at=0", batch) for batch in "1234")})

    def test_control_characters_in_names_do_not_reach_the_terminal(self):
        note = "it's\x1b[2J\\\na"
        self.write("s.toml", '["a\\u001b[2J"]\n[b]\n')
        self.write("w.csv", "weight\n\x1b[2J\n")
        words = ["--scenarios", "s.toml", "--note", note, "--replications", 3, "--fail-at", 2, "--lowest", "weight"]
        done = self.call("study", *words, status=1)
        self.assertNotIn("\x1b", done.stdout + done.stderr + self.refusal("study", "--weights", "w.csv"))
        command = done.stderr.splitlines()[1].split("To repeat it: ")[1]
        self.assertIn(f"<{note}>", subprocess.check_output(["bash", "-c", "printf '<%s>' " + command], text=True))

    def test_a_pattern_that_matches_nothing_is_named(self):
        self.assertIn("is called 'lathe*'", self.refusal("study", "--suggest-warmup", "tell*", "lathe*"))
        self.assertIn("does not go with --metric", self.refusal("study", "--suggest-warmup", "--metric", "lathe*"))
        self.assertEqual(self.call("study", "--profile", "cust*", "lorry*").stderr,
                         "Warning: nothing in the run is called 'lorry*'.\n")

    def test_the_analyses_are_on_the_command_line(self):
        self.assertIn("the lowest tellers.mean_wait is at tellers=3", self.out(
            "study", "--sweep", "tellers=1..3", "--replications", 30, "--lowest", "tellers.mean_wait"))
        self.assertIn("20 batches of one run", self.out("study", "--batches", 20, "--until", 2000))
        self.assertIn("never settles", self.out("study", "--suggest-warmup", "--mean-gap", 0.3, "--until", 500))
        self.assertIn("No result changed", self.out("study", "--check-ties"))
        study = json.loads(self.out("study", "--precision", "tellers.utilisation=0.01", "--json", "-"))
        self.assertLessEqual(study["scenarios"][0]["estimates"]["tellers.utilisation"]["half_width"], 0.01)

    def test_the_progress_bar_is_for_terminals_only(self):
        words, env = ["--replications", "40", "--jobs", "1"], {"PAUSE_MS": "20"}
        self.assertEqual(self.call("study", *words, env=env).stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([program("study"), *words], stdout=subprocess.DEVNULL, stderr=terminal, env=env, check=True)
        self.assertRegex(os.read(screen, 9999).decode(), r"\[#+ *\] \d+/40 runs, 0:00:\d\d left")
        os.close(screen)
        os.close(terminal)


class MetricNames(ProgramTest):
    def test_a_wrong_one_is_refused_after_a_run_of_each_scenario(self):
        for words in ("--metric wieght", "--precision wieght=1%", "--lowest wieght", "--highest wieght"):
            done = self.call("study", "--sweep", "tellers=1..3", "--replications", 1000, "--jobs", 1, "--chatty",
                             *words.split(), status=2)
            self.assertIn("no metric 'wieght'. Did you mean 'weight'?", done.stderr)
            self.assertEqual([line.split()[1] for line in done.stdout.splitlines()], ["1"] * 3)

    def test_a_store_keeps_the_first_runs_and_spares_them_next_time(self):
        words = ["--replications", 9, "--jobs", 1, "--chatty", "--store", "s.db", "--metric"]
        runs = [self.call("study", *words, name, status=status).stdout.count("in process")
                for name, status in [("wieght", 2), ("wieght", 2), ("weight", 0)]]
        self.assertEqual(runs, [1, 0, 8])

    def test_an_output_of_one_scenario_is_found_by_every_shard(self):
        for shard in ("0/1", "1/3", "2/3", "3/3"):
            self.out("study", "--sweep", "tellers=5..8", "--replications", 9, "--metric", "crowded",
                     "--shard", shard, "--csv", "a.csv")

    def test_an_output_of_a_later_replication_needs_the_option_whatever_the_threads_and_the_store(self):
        words = ["--replications", 70, "--metric", "jubilee"]
        for jobs in (1, 1, 70, 70):
            self.assertIn("add --rare-metrics", self.refusal("study", *words, "--jobs", jobs, "--store", f"{jobs}.db"))
        self.assertRegex(self.out("study", *words, "--rare-metrics", "--store", "70.db"), r"jubilee +1 +- +1\n")

    def test_at_the_end_the_results_come_before_the_refusal(self):
        for words in (["--replications", 1], ["--replications", 3, "--fail-at", 1]):
            done = self.call("study", *words, "--metric", "wieght", "--csv", "-", status=2)
            self.assertIn("Did you mean 'weight'?", done.stderr)
            self.assertIn(",weight,1\n", done.stdout)

    def test_when_every_run_fails_no_name_is_blamed(self):
        self.assertNotIn("no metric", self.call("study", "--fail-at", 1, "--lowest", "weight", status=1).stderr)


class Files(ProgramTest):
    def test_the_encoding_of_a_scenario_file_can_be_named(self):
        (self.folder / "s.toml").write_text('["Łódź"]\n', encoding="cp1250")
        self.assertIn("name its encoding", self.refusal("study", "--scenarios", "s.toml"))
        table = rows(self.out("study", "--scenarios", "s.toml", "--scenarios-encoding", "windows-1250", "--csv", "-"))
        self.assertEqual(table[0]["scenario"], "Łódź")

    def test_json_and_csv_have_the_same_values_and_keep_text_as_text(self):
        note = 'é "x" \\ \n</script>'
        self.out("study", "--replications", 4, "--note", note, "--csv", "a.csv", "--json", "a.json")
        table = rows((self.folder / "a.csv").read_text())
        scenario = json.loads((self.folder / "a.json").read_text())["scenarios"][0]
        self.assertEqual([(row["metric"], float(row["value"]) if row["value"] not in ("", "inf") else None)
                          for row in table],
                         [pair for run in scenario["replications"] for pair in run["values"].items()])
        self.assertIn("note " + note, scenario["estimates"])
        waits = [float(row["value"]) for row in table if row["metric"] == "tellers.mean_wait"]
        # The tables give t = 3.182 for 3 degrees of freedom.
        self.assertAlmostEqual(scenario["estimates"]["tellers.mean_wait"]["half_width"],
                               3.182 * statistics.stdev(waits) / 2, 3)

    def test_what_the_model_prints_stays_out_of_data_on_standard_output(self):
        done = self.call("study", "--chatty", "--csv", "-")
        self.assertEqual(done.stdout, self.out("study", "--csv", "-"))
        self.assertIn("replication 1", done.stderr)

    def test_a_file_that_cannot_be_written_whole_stays_as_it_was(self):
        self.write("a.csv", OLD_CSV)
        done = subprocess.run([program("study"), "--replications", "50", "--csv", "a.csv"], cwd=self.folder, text=True,
                              capture_output=True, check=False,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertEqual(done.returncode, 1)
        self.assertIn("a.csv cannot be written: File too large", done.stderr)
        self.assertIn("tellers.utilisation", done.stdout)
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, {"a.csv": OLD_CSV})

    def test_a_useless_or_harmful_path_is_refused_before_the_run(self):
        done = self.call("study", "--chatty", "--csv", "no/a.csv", status=1)
        self.assertEqual((done.stdout, done.stderr),
                         ("", "study: no/a.csv cannot be written: No such file or directory\n"))
        self.write("w.csv", "weight\n7\n")
        self.assertIn("would be overwritten", self.refusal("study", "--weights", "w.csv", "--csv", "./w.csv"))
        self.assertIn("would be overwritten", self.refusal("study", "--store", "s.db", "--json", "s.db"))

    def test_a_standard_stream_is_added_to_though_it_is_a_file(self):
        for stream in ("stdout", "stderr"):
            log = self.folder / self.write("log", "earlier\n")
            with log.open("a") as file:
                subprocess.run([program("study"), "--csv", "/dev/" + stream], check=True,
                               **{"stdout": subprocess.DEVNULL, stream: file})
            self.assertEqual(log.read_text(), "earlier\n" + self.out("study", "--csv", "-"))

    def test_a_link_is_followed_and_permissions_are_kept(self):
        target = self.folder / self.write("a.csv", OLD_CSV)
        target.chmod(0o600)
        (self.folder / "link.csv").symlink_to("a.csv")
        self.out("study", "--csv", "link.csv")
        self.assertEqual((target.read_text()[:8], target.stat().st_mode & 0o777), ("scenario", 0o600))
