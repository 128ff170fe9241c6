"""Traces and profiles of the workshop model, whose events test_debugger.py lists."""
import json
import re

from programs import ProgramTest, rows, workshop_line


class Traces(ProgramTest):
    def table(self, *options):
        return [(row["event"], row["time"], row["id"], row["what"], row["element"]) for row in
                rows(self.out("workshop", "--trace", "-", "--trace-format", "csv", *options))]

    def test_the_csv_has_each_change_of_state(self):
        self.assertEqual(self.table("--trace-from", 4.5, "--trace-until", 7), [
            ("7", "4.5", "1", "run", ""), ("7", "4.5", "1", "set", "jobs done"), ("7", "4.5", "1", "release", "saw"),
            ("7", "4.5", "1", "release", "drill"), ("7", "4.5", "2", "seize", "drill"), ("7", "4.5", "1", "finish", ""),
            ("8", "4.5", "2", "run", ""), ("8", "4.5", "2", "wait", "")])

    def test_filters_by_puck_and_element_combine(self):
        self.assertEqual([(row[1], row[3]) for row in self.table("--trace-puck", "#2", "--trace-element", "drill")],
                         [("2", "queue"), ("4.5", "seize"), ("9", "release")])
        self.assertEqual({row[2] for row in self.table("--trace-puck", "worker")}, {"1", "2"})
        self.assertIn("nothing in the run is called 'dril'",
                      self.call("workshop", "--trace", "t", "--trace-element", "dril").stderr)

    def test_the_json_has_a_slice_for_each_wait(self):
        self.out("workshop", "--trace", "t.json", "--deadlock")
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        self.assertEqual([event["args"]["name"] for event in events if event.get("name") == "thread_name"],
                         ["events", "worker#1", "worker#2", "foreman#3"])
        self.assertEqual([(event["ph"], event["ts"] / 1e6) for event in events
                          if event["ph"] in "BE" and event["tid"] == 1],
                         [("B", 0), ("E", 1), ("B", 1), ("E", 3.5), ("B", 3.5), ("E", 4.5)])

    def test_the_trace_of_a_failed_run_is_kept(self):
        self.call("workshop", "--throws", "--trace", "t.txt", status=1)
        self.assertRegex((self.folder / "t.txt").read_text().splitlines()[-1], r"11 +9 +foreman#3 +finishes")

    def test_the_first_difference_is_named(self):
        for ending in ("txt", "csv", "json"):
            self.out("workshop", "--trace", f"a.{ending}")
            self.out("workshop", "--trace", f"b.{ending}", "--deadlock")
            text = self.call("workshop", "--compare-traces", f"a.{ending}", f"b.{ending}", status=1).stdout
            self.assertRegex(text, r"(?s)a\.\w+:\n.*queue.*b\.\w+:\n.*seize")
            self.assertIn("first differ at event 5, line ", text)
            moved = re.sub(r"\.cpp:(\d+)", r".cpp:9\1", (self.folder / f"a.{ending}").read_text())
            self.write("moved", "\ufeff" + moved.replace("\n", "\r\n"))
            self.assertEqual(self.out("workshop", "--compare-traces", f"a.{ending}", "moved"),
                             "The traces are the same.\n")
        self.out("workshop", "--trace", "short.txt", "--until", 5)
        self.assertIn("(it has ended)",
                      self.call("workshop", "--compare-traces", "a.txt", "short.txt", status=1).stdout)
        self.assertIn("different formats", self.refusal("workshop", "--compare-traces", "a.txt", "a.csv"))
        self.assertIn("second file is not a trace",
                      self.refusal("workshop", "--compare-traces", "a.txt", self.write("x", "y")))

    def test_the_profile_counts_by_process_and_by_line(self):
        lines = self.out("workshop", "--profile", "--until", 8).splitlines()
        table = {line.split()[0]: line.split()[1:] for line in lines if line}
        self.assertEqual((table["worker"][:2], table["foreman"][:2]), (["2", "8"], ["1", "1"]))
        for mark, counts in [("first wait", "2 0 2 0"), ("second wait", "2 1 1 0"), ("seize first", "1 0 1 0"),
                             ("condition", "1 1 0 1")]:
            total, current, activations, _, false_alarms = table[f"workshop.cpp:{workshop_line(mark)}"]
            self.assertEqual([total, current, activations, false_alarms], counts.split(), mark)
        self.assertTrue(int(table["worker"][3]) <= int(table["The"][3]) < 131072)

    def test_looking_changes_no_result(self):
        for model in ("machine_shop", "call_centre", "department_store", "two_pucks"):
            words = [model, "--replication", 2, "--until", 5000, "--json", "-"]
            self.assertEqual(self.out(*words, "--log", "--profile", "--trace", "t.json"), self.out(*words))
