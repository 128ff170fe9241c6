"""The debugger on the workshop model, whose events are, by number, time and puck:

1-3 at 0: each starts.  4 at 1: #1 has the drill.  5 at 2: #2 queues for it.  6 at 3.5: #1 has the saw.
7 at 4.5: #1 ends.  8 at 4.5: #2 has the drill.  9 at 7: #2 has the saw.  10 at 9: #2 ends.  11 at 9: the foreman ends.
"""
import contextlib
import os
import pty
import re
import select
import signal
import subprocess

from programs import ProgramTest, program, workshop_line


def at(mark):
    return f"workshop.cpp:{workshop_line(mark)}"


class DebuggerTest(ProgramTest):
    def session(self, *commands, options=(), model="workshop"):
        text = self.out(model, "--debug", *options, typed="\n".join(commands) + "\n")
        return [" ".join(line.split()) for line in text.splitlines()[1:]]

    def stops(self, *commands, **more):
        return [(int(found[1]), float(found[2])) for line in self.session(*commands, **more)
                if (found := re.match(r"event (\d+), time ([\d.]+)", line))]


class Moving(DebuggerTest):
    def test_a_step_shows_the_puck_the_line_and_the_reason(self):
        self.assertEqual(self.session("step 5"), [
            f"event 5, time 2: worker#2 waits for facility 'drill' (held by worker#1) ({at('seize first')})",
            f"{workshop_line('seize first')} auto one = first.seize(); // seize first"])

    def test_each_way_to_move(self):
        self.assertEqual(self.stops("step", "next", "next", "advance", "until 6", "next #2", "goto 10", "continue"),
                         [(1, 0), (4, 1), (6, 3.5), (6, 4.5), (8, 6), (9, 7), (10, 9), (11, 9)])

    def test_until_stops_before_the_events_of_that_time(self):
        self.assertEqual(self.session("until 2", "current")[-1], f"2 worker#2 0 {at('start')}")

    def test_a_pipe_gets_no_prompt_and_no_farewell(self):
        self.assertEqual(self.out("workshop", "--debug", typed="quit\nstep\n"),
                         "event 0, time 0: nothing has run at this time yet\n")

    def test_back_replays_with_the_models_output_muted(self):
        lines = self.session("goto 10", "back", "back 4", "goto 0", "back", "step 7")
        self.assertEqual([line for line in lines if line.startswith("printed")],
                         ["printed by worker#1", "printed by worker#2", "printed by worker#1"])
        self.assertIn("This is the start.", lines)
        self.assertEqual(self.stops("goto 10", "back", "back 4", "until 3", "back", "c", "back", "back 99"),
                         [(10, 9), (9, 7), (5, 2), (5, 3), (5, 2), (11, 9), (11, 9), (0, 0)])

    def test_a_model_that_is_not_deterministic_is_found_out(self):
        lines = self.session("step 9", "back", options=["--forgetful"])
        self.assertTrue(any("not deterministic" in line and "by event 5, and agreed at event 4" in line
                            for line in lines))

    def test_a_wandering_session_ends_with_the_usual_report(self):
        for model, options in [("workshop", []), ("salon", ["--lunch-break"]), ("machine_shop", ["--until", "900"]),
                               ("two_pucks", []), ("call_centre", ["--replication", "37"])]:
            moves = ["step 3", "advance", "back", "break 5.5", "c", "back 2", "until 6.25", "pucks", "delays", "stats",
                     "future", "current", "sets", "why", "step 9", "back 5", "delete all", "c", "back", "c", "c"]
            text = self.out(model, "--debug", *options, typed="\n".join(moves))
            self.assertNotIn("not deterministic", text)
            report = text.rsplit("the run has ended\n", 1)[1]
            self.assertTrue(self.out(model, *options).endswith(report) and (report or model == "two_pucks"), model)

    def test_it_opens_the_replication_that_failed(self):
        options = ["--fail-at", "37", "--replication", "37"]
        failure = self.call("study", *options, status=1).stderr.splitlines()[0].split("failed: ")[1]
        self.assertTrue(self.session("continue", options=options, model="study")[0].endswith(failure))


class Stopping(DebuggerTest):
    def test_each_kind_of_breakpoint(self):
        for command, stops in [("break 4", [(6, 4)]), ("break 7", [(8, 7)]), ("break foreman", [(3, 0), (11, 9)]),
                               ("break #2", [(2, 0), (5, 2), (8, 4.5), (9, 7), (10, 9)]),
                               ("break " + at("first wait"), [(4, 1), (8, 4.5)]),
                               ("break Saw", [(6, 3.5), (7, 4.5), (9, 7), (10, 9)]),
                               ("watch jobs done", [(7, 4.5), (10, 9)]), ("watch jobs done == 2", [(10, 9)]),
                               ("watch saw", [(6, 3.5), (7, 4.5), (9, 7), (10, 9)]),
                               ("break jobs done >= 1", [(7, 4.5)]), ("break drill.waiting > 0", [(5, 2)]),
                               ("break saw.in_use != 1", [(7, 4.5), (10, 9)])]:
            moves = ["continue"] * (len(stops) + 1) + ["reverse-continue"] * (len(stops) + 1)
            self.assertEqual(self.stops(command, *moves), [*stops, (11, 9), *reversed(stops), (0, 0)], command)

    def test_a_line_at_which_nothing_waits_gets_a_warning(self):
        for place, warning in [(at("count"), "nothing seems to wait"), ("workshop.cpp:999", "has only"),
                               ("shop.cpp:9", "no puck or element is in a file")]:
            self.assertIn(warning, self.session("break " + place)[1])
        for mark in ("seize first", "first wait", "condition"):
            self.assertEqual(len(self.session("break " + at(mark))), 1)

    def test_a_text_can_be_watched(self):
        self.assertEqual(self.stops("watch on sale chocolate", "c", model="ice_cream")[0][1], 10)

    def test_breakpoints_are_listed_and_deleted_and_do_not_stop_a_replay(self):
        self.assertEqual(self.session("break 4", "break saw", "delete 1", "break")[-1],
                         "2: when anything happens to facility 'saw'")
        self.assertEqual(self.stops("goto 10", "break saw", "back"), [(10, 9), (9, 7)])

    def test_an_exception_stops_with_the_model_still_there(self):
        lines = self.session("c", "pucks", "step", "back", options=["--throws", "--crowd", "1"])
        self.assertIn(f"event 12, time 9: the run has failed in foreman#3, after {at('condition')}: planted", lines)
        self.assertTrue(any(line.startswith("onlooker#4 dormant") for line in lines))
        self.assertEqual(lines[-1], "event 11, time 9: worker#2 has finished")
        self.assertIn("planted", self.call("workshop", "--debug", "--throws", typed="c\nc\n", status=1).stderr)

    def test_ctrl_c_can_end_a_puck_that_never_waits(self):
        with (self.folder / self.write("commands", "continue\n")).open() as commands, subprocess.Popen(
                [program("study"), "--debug", "--replication", "40"], stdin=commands, stdout=subprocess.PIPE, text=True,
                env={**os.environ, "TROUBLE": "loop"}) as process:
            self.assertIn("looping\n", process.stdout)
            for _ in range(100):
                process.send_signal(signal.SIGINT)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.1)
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGINT)

    def test_a_mistyped_command_gets_a_hint_and_changes_nothing(self):
        for command, hint in [("stpe", "Did you mean 'step'?"), ("step x", "whole number"), ("step 0", "at least 1"),
                              ("advance 3", "Write: advance"), ("until", "Write: until TIME"), ("until 0", "already"),
                              ("until 1h", "declares none"), ("break dril", "Did you mean 'drill'?"),
                              ("break a.cpp:x", "FILE:NUMBER"), ("watch drill 1", "not a value"),
                              ("break jobs done =< 1", "A condition is"), ("break drill > 1", "no figure 'drill'"),
                              ("break drill.wating > 1", "no figure"), ("reverse-continue", "This is the start"),
                              ("break puck " + "x" * 2000, "characters at most"),
                              ("watch jobs done many", "not a value"), ("delete 1", "no breakpoint"),
                              ("show sae", "Did you mean 'saw'?"), ("why worker", "Which one?"),
                              ("why 9", "No puck #9"), ("next", "Name a puck"),
                              ("goto -1", "whole number"), ("help me", "no command")]:
            lines = self.session(command, "break", "step")
            self.assertIn(hint, lines[0])
            self.assertEqual((lines[1], lines[2][:7]), ("There are no breakpoints.", "event 1"))


class Looking(DebuggerTest):
    def look(self, command, **more):
        return self.session("until 3", command, **more)[1:]

    def test_the_lists(self):
        self.assertEqual(self.look("pucks worker")[1:], [
            f"worker#1 time-delayed 0 {at('first wait')} time 3.5",
            f"worker#2 condition-delayed 0 {at('seize first')} facility 'drill' (held by worker#1)"])
        self.assertEqual(self.look("current"), ["None."])
        self.assertEqual(self.look("future")[1:], [f"3.5 worker#1 0 {at('first wait')}"])
        self.assertEqual(self.look("delays")[1:], [
            "line of facility 'drill' capacity 1, in_use 1, still_waiting 1 worker#2",
            "conditions on a variable 20 foreman#3", "conditions on control 'jobs done' 0 foreman#3"])
        self.assertEqual(self.look("sets")[1:], ["bench members foreman#3"])
        self.assertEqual(self.look("stats drill.util")[1:], ["drill.utilisation 0.6667"])
        self.assertEqual([line.split()[0] for line in self.look("show drill")],
                         ["facility", "holder", "worker#1", "waiter", "worker#2"])
        self.assertIn(f"> {workshop_line('first wait')} wait_for(length); // first wait", self.look("list 1"))

    def test_a_puck_is_shown_in_the_models_own_words(self):
        for command in ("step", "pucks", "future", "why 3"):
            self.assertIn("ship#3 (300 tonnes)", " ".join(self.session("goto 2", "step", command, model="quay")[2:]))
        self.assertRegex(self.out("quay", "--log"), r"ship#3 +waits for time 3 \(quay.cpp:\d+\): 300 tonnes\n")
        self.assertIn("time 3 (300 tonnes)", self.out("quay", "--html", "-"))

    def test_long_lists_are_cut(self):
        crowd = ["--crowd", "100"]
        self.assertEqual(self.look("pucks", options=crowd)[21:],
                         ["... and 83 more. Add a word to filter by, or 'all'."])
        self.assertEqual(len(self.look("pucks all", options=crowd)), 104)

    def test_a_filter_finds_a_puck_far_down_a_line(self):
        def look(command):
            return self.session("until 1", command, model="study", options=["--mean-gap", "0.005"])[1:]
        self.assertIn("customer#100 ", look("delays customer#100")[1])
        self.assertIn("customer#100 ", look("delays all")[1])
        self.assertTrue(look("show tellers customer#100")[-1].startswith("customer#100 condition-delayed"))
        self.assertGreater(len(look("show tellers all")), 100)

    def test_why_gives_the_values_of_a_false_condition(self):
        self.assertEqual(self.look("why foreman")[1:], ["variable 1 that it read: 20", "control 'jobs done': 0"])

    def test_why_follows_holders_to_a_deadlock(self):
        lines = self.session("continue", "why 1", options=["--deadlock"])
        age = "whose pucks have all been waiting since time 4.5"
        self.assertEqual([lines[0], *lines[1::2]], [
            f"event 7, time 4.5: the run has ended in a deadlock, {age}. Try: why worker#1",
            f"worker#1 waits for facility 'saw' (held by worker#2) ({at('seize second')})",
            f"worker#2 waits for facility 'drill' (held by worker#1) ({at('seize second')})",
            f"Deadlock: worker#1 -> worker#2 -> worker#1, {age}"])


class Yard(DebuggerTest):
    """The top of yard.cpp says what happens when."""

    def yard(self, *commands):
        return self.session(*commands, model="yard")

    def times(self, *commands):
        return [round(time, 6) for _, time in self.stops(*commands, model="yard")]

    def test_a_breakpoint_on_a_tank_stops_where_the_tank_passes_the_value(self):
        for command, times in [("break bark slurry > 2", [8]), ("break bark slurry.value >= 2", [8]),
                               ("watch bark slurry 2.1", [8.4, 145.8]), ("break bark slurry < 5", [140]),
                               ("break bark slurry > 26", []), ("break stock < 0", [370])]:
            moves = ["continue"] * (len(times) + 1) + ["reverse-continue"] * (len(times) + 1)
            self.assertEqual(self.times(command, *moves), [*times, 2880, *reversed(times), 0], command)

    def test_a_breakpoint_on_a_tank_changes_no_result(self):
        text = self.out("yard", "--debug", typed="watch bark slurry 2.1\nc\nc\nc\nc\n")
        self.assertTrue(text.endswith(self.out("yard")))

    def test_a_deadlock_is_dated_by_its_last_wait(self):
        since = "waiting since time 45, Mon 2027-03-22 00:45"
        lines = self.yard("continue", "why 2")
        for text in (lines[0], lines[-1], self.out("yard")):
            self.assertIn(since, text)

    def test_vehicles_are_shown(self):
        off_shift = "vehicle 1 of fleet 'trucks': off shift, at 'depot', cargo 0 of 8"
        self.assertEqual(self.yard("until 1:00", "why 1")[-1], off_shift)  # The driver waits for the truck.
        self.assertEqual(self.yard("until 20:00", "why 1")[2:], [off_shift])  # The driver has the truck.
        self.assertIn("1 carrying 40% of the way from 'forest' to 'depot' 3 of 8 driver#1",
                      self.yard("until 374", "show trucks"))

    def test_a_time_can_be_a_date(self):
        for date, time in [("2027-03-23 08:00", 1920), ("Tue 2027-03-23 08:00:30", 1920.5), ("2027-03-23", 1440),
                           ("23 March 2027 8:00", 1920), ("2027-03-23T08:00+01:00", 1860)]:
            self.assertEqual(self.times("until " + date, "goto 0", "break " + date, "continue"), [time, 0, time], date)

    def test_a_bad_date_is_explained(self):
        for date, hint in [("2027-02-30 08:00", "no such date"), ("2027-03-23 25:30", "write a date as"),
                           ("3/4/2027", "write a date as"), ("2027-03-21", "starts later, on Mon 2027-03-22"),
                           ("9999-01-01", "beyond the clock's range")]:
            self.assertIn(hint, self.yard("break " + date)[0])
        self.assertIn("no SimulationCalendar", self.session("break 2027-03-23 08:00")[0])


class OnATerminal(ProgramTest):
    def expect(self, pattern):
        while not (found := re.search(pattern, self.screen)):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], self.screen)
            self.screen += os.read(self.terminal, 9999).decode(errors="replace")
        self.screen = self.screen[found.end():]

    def answer(self, keys, pattern):
        self.expect(r"\(pucksim\) ")
        os.write(self.terminal, keys.encode())
        self.expect(pattern)

    def test_editing_history_completion_and_ctrl_c(self):
        self.terminal, line = pty.openpty()
        self.screen = ""
        with subprocess.Popen([program("workshop"), "--debug", "--endless"], stdin=line, stdout=line,
                              env={**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8"}) as process:
            self.addCleanup(process.kill)
            try:
                self.answer("tep 2\x01s\r", "event 2,")
                self.answer("\x1b[A\r", "event 4,")
                self.answer("\r", "event 6,")
                self.answer("sho\tdr\t\r", "facility 'drill' ")
                self.answer("show jobs d\t\r", "control 'jobs done' ")
                self.answer("show café\r", "no element 'café'")
                self.answer("continue\r", "printed by worker#2")
                process.send_signal(signal.SIGINT)
                self.expect(r"Paused\.\s+event \d+")
                self.answer("quit\r", "quit")
                self.assertEqual(process.wait(60), 0)
            finally:
                process.kill()
        os.close(self.terminal)
        os.close(line)
