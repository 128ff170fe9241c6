"""What a program says when a command, or a model, is not quite what its author meant."""
import json

from programs import ProgramTest


class Ward(ProgramTest):
    def setUp(self):
        super().setUp()
        self.ward = ("ward", "--cases", self.write("cases.csv", "minutes\n5\n"))

    def swept(self, values):
        study = json.loads(self.out(*self.ward, "--sweep", "washing=" + values, "--json", "-"))
        return [float(scenario["parameters"]["washing"]) for scenario in study["scenarios"]]

    def test_a_file_without_a_default_is_required(self):
        self.assertRegex(self.out("ward", "--help"), r"--cases FILE +A table \[required\]")
        self.assertNotIn("required", self.out("study", "--help"))
        for words in ([], ["--cases", ""], ["--debug"]):
            self.assertIn("cases needs a file", self.refusal("ward", *words))
        self.write("s.toml", '[a]\ncases = "cases.csv"\n[b]\n')
        self.assertIn("scenario 'b': cases needs a file", self.refusal("ward", "--scenarios", "s.toml"))
        self.out("ward", "--scenarios", "s.toml", "--scenario", "a", "--store", "s.db")
        self.out("ward", "--merge", "s.db")

    def test_the_table_has_the_waits_at_a_buffer(self):
        # The tray comes free at 61, 111, ... 561, for the cases of 20, 30, ... 120. The first did not wait.
        waits = [0] + [61 + 50 * i - (20 + 10 * i) for i in range(11)]
        table = self.out(*self.ward, "--replications", 2)
        self.assertRegex(table, rf"sterile.get_mean_wait +{sum(waits) / len(waits):.1f} ")
        self.assertNotIn("broken_share", table)
        self.assertIn(".broken_share", self.out("machine_shop", "--replications", 2, "--until", 5000))

    def test_a_growing_line_is_not_called_filling_up(self):
        table = self.out(*self.ward, "--restocks", "false", "--replications", 2)
        self.assertIn("The line to get from 'sterile' was still growing at the end", table)
        self.assertNotIn("filling up", table)

    def test_a_default_may_have_a_unit(self):
        self.assertRegex(self.out("ward", "--help"), r"--washing TIME +Of a tray \[45\]")

    def test_a_range_of_times_may_have_units(self):
        for values, minutes in [("15min..1h:15min", [15, 30, 45, 60]), ("0..1h:30", [0, 30, 60]),
                                ("1:00..2:00:30min", [60, 90, 120]), ("1:00..2:00:0:30", [60, 90, 120]),
                                ("1..61:30", [1, 31, 61]), ("1:30,1h40min", [90, 100])]:
            self.assertEqual(self.swept(values), minutes)

    def test_mistakes_come_with_their_remedy(self):
        for words, message in [
            ("--sweep washing=15min..1h", "needs a step"), ("--sweep washing=1:00..2:00", "needs a step"),
            ("--sweep washing=0..8:00:30", "at both ends"), ("--sweep washing=1h..2x:1h", "the time '2x'"),
            ("--sweep washing=2h..1h:1h", "upwards"), ("--sweep washing=0..9d:1s", "more than 100,000"),
            ("--sweep trays=1h..2h:1h", "in plain numbers"), ("--sweep trays=1-3", "For a range, write 1..3"),
            ("--sweep tray=1", "ward: there is no parameter 'tray'"),
            ("--until 4", "--warmup is 5 (the model's default) and --until is 4\n"),
            ("--warmup 11h", "--warmup is 660 and --until is 600 (the model's default)"),
            ("--html p --replay-from 11:00", "would begin at 660, but the run ends at 600"),
            ("--replications 3 --metric sterile", "as in sterile.size: size, mean_size,"),
            ("--replications 3 --metric end_time,deadlock", "repeat the option for each name"),
        ]:
            self.assertIn(message, self.refusal(*self.ward, *words.split()), words)
        self.assertIn("That is an element", self.call(*self.ward, "--metric", "sterile", status=2).stderr)

    def test_the_debugger_reads_the_same_times(self):
        text = self.out(*self.ward, "--debug", typed="break 1:30\nbreak 1h40min\n")
        self.assertIn("at time 90", text)
        self.assertIn("at time 100", text)


class Answers(ProgramTest):
    def test_a_scenario_with_a_deadlock_is_not_the_best(self):
        words = ["workshop", "--replications", 3, "--lowest", "end_time", "--sweep"]
        self.assertIn("is at deadlock=false\nLeft out for their deadlocks: deadlock=true\n",
                      self.out(*words, "deadlock=true,false"))
        self.assertIn("Every scenario had a deadlock", self.out(*words, "crowd=0,1", "--deadlock"))
        self.assertIn("the highest deadlock is at deadlock=true\n",
                      self.out(*words, "deadlock=true,false", "--highest", "deadlock"))

    def test_a_deadlock_comes_before_the_tables(self):
        self.assertRegex(self.out("workshop", "--deadlock"), r"\AThe run ended.*\n\nDeadlock: ")

    def test_one_scenario_is_no_contest(self):
        self.assertIn("There is only one scenario", self.out("study", "--lowest", "weight"))

    def test_the_check_of_ties_comes_first(self):
        self.assertRegex(self.out("study", "--check-ties"), r"\ANo result changed.*\n\nThe run ended")
