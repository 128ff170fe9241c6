"""`pucksim debug` with real gdb, on the quay model and on the manual's. gdb takes seconds to start, so tests share one.

In the quay, ship N arrives at N with N * 100 tonnes. The ships have the berth from 1 to 4, 4 to 8 and 8 to 13.
"""
import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, ProgramTest, program

PUCKSIM = BUILD / "bin/pucksim"
MARKS = {found[1]: number for number, line in enumerate((SOURCE / "tests/programs/quay.cpp").read_text().split("\n"), 1)
         if (found := re.search(r"  // (\w+)$", line))}


class Gdb:
    def __init__(self, folder, *words):
        self.process = subprocess.Popen([PUCKSIM, "debug", *words], cwd=folder, stdin=subprocess.PIPE, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True,
                                        env={**os.environ, "HOME": str(folder), "XDG_CACHE_HOME": str(folder)})
        try:
            self.greeting = self("set width 0")
        except AssertionError as problem:
            if "AMX" in str(problem):
                raise unittest.SkipTest(str(problem)) from None
            raise

    def send(self, command):
        self.process.stdin.write(f"{command}\necho @@@\\n\n")
        self.process.stdin.flush()

    def answer(self):
        text = ""
        while not text.endswith("@@@\n"):
            line = self.process.stdout.readline()
            assert line, "gdb has ended:\n" + text
            text += line
        assert "Python Exception" not in text, text
        return text.removesuffix("@@@\n")

    def __call__(self, *commands):
        """What the last of them prints."""
        for command in commands:
            self.send(command)
            text = self.answer()
        return text

    def close(self):
        self.process.communicate("quit\n", timeout=60)


class Yard(ProgramTest):
    def test_present_figures_are_printed_and_a_tank_is_followed_both_ways(self):
        gdb = Gdb(self.folder, program("yard"))
        self.addCleanup(gdb.close)
        self.assertRegex(gdb("sim break bark slurry > 2", "continue"), r"time 8[,.]")
        gdb("sim until 2027-03-22 02:00")
        self.assertEqual(gdb("output tank"), "rate level 'bark slurry': 15, falling at a rate of 0.5")
        self.assertEqual(gdb("output tank.value()"), "15")
        self.assertEqual(gdb("sim until 3:00", "output tank"), "rate level 'bark slurry': 0, steady")
        gdb("sim break stock < 0", "continue")
        for expression, text in {
                "stock": "level 'stock': -2.5", "stock.value() < -2": "true",
                "trips": "counter 'trips': 2", "trips.count()": "2",
                "weights": "tally 'weights': count 3, mean 5", "weights.mean()": "5", "depot": "location 'depot'",
                "shed": "storage 'shed': contents 4 of 10, 0 waiting to enter, 0 waiting to draw",
                "orders": "buffer 'orders': size 1, 0 waiting to get, 0 waiting to put",
                "trucks": "fleet 'trucks': size 1, 0 on board, 0 waiting",
                "truck": "vehicle 1 of fleet 'trucks': standing, at 'forest', cargo 3 of 8, driven by driver#1",
        }.items():
            self.assertEqual(gdb("output " + expression), text)
        self.assertRegex(gdb("reverse-continue"), r"time 8[,.]")


class Quay(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.gdb = Gdb(cls.folder, program("quay"))
        cls.addClassCleanup(cls.gdb.close)
        cls.options = ""

    def start(self, options="", at=None):
        """Before the first event, or at the first hit of a breakpoint."""
        self.gdb("delete")
        if options != Quay.options or "not running" in self.gdb("goto 0"):
            self.gdb("tbreak harbour", "run " + (options or "--laps 0"), "sim step", "goto 0")
            Quay.options = options
        if at is not None:
            self.gdb(self.place("tbreak " + at), "continue")

    @staticmethod
    def place(command):
        return re.sub(r"@(\w+)", lambda found: f"quay.cpp:{MARKS[found[1]]}", command)

    def value(self, expression):
        return self.gdb("output " + expression)

    def line(self):
        return int(self.gdb("python print(gdb.selected_frame().find_sal().line)"))

    def check(self, command, mark, **values):
        """The command comes to that line, with these values. `now` and `puck` are the functions."""
        text = self.gdb(self.place(command))
        self.assertEqual(self.line(), MARKS[mark], text)
        for name, value in values.items():
            self.assertEqual(self.value(f"${name}()" if name in ("now", "puck") else name), str(value), text)
        return text

    def test_from_a_stall_back_to_its_cause(self):
        self.start("--trouble stall")
        self.assertIn("nothing can move", self.gdb("continue"))
        self.assertRegex(self.gdb("why 3"), r"ship#3 \(300 tonnes\) waits for .*\n  control 'berths': 0\n")
        self.gdb("watch berths")
        self.assertIn("ship#2 (200 tonnes)", self.check("reverse-continue", "take", now=4, puck=2))
        self.assertEqual(self.value("ship.tonnes"), "200")
        self.assertRegex(self.gdb("backtrace"), r"^#\d+ +call \(.*\) at quay.cpp:\d+\n$")
        self.check("reverse-next", "queue", now=2, puck=2)
        self.check("step", "queue", now=2)
        self.assertEqual(self.gdb("backtrace").count("quay.cpp"), 2, "it is in the condition's lambda")
        self.check("reverse-finish", "queue")
        self.check("reverse-next", "arrive", now=0, puck=2)
        self.start("--trouble stall", at="@queue if number == 3")
        self.assertIn("The wait of ship#3 never ends.", self.check("next", "queue", now=8, number=3))

    def test_steps_follow_one_puck_both_ways(self):
        self.start(at="@arrive if number == 2")
        self.gdb(self.place("break @leave"), "watch *(long*) &quay.landed", "sim break 3")
        path = [("queue", 2), ("take", 4), ("unload", 4), ("throw", 8)]
        for mark, time in path:
            self.check("next", mark, now=time, puck=2)
        for mark, time in reversed(path[:-1]):
            self.check("reverse-next", mark, now=time, puck=2)
        self.gdb("delete", "next 2")
        for mark in ("seize", "work", "hours"):
            self.check("step", mark, now=4, puck=2)
        self.assertIn("Value returned is $", self.check("finish", "work"))
        self.assertEqual(self.value("$"), "4")
        self.check("next", "first", now=8)
        self.gdb("reverse-step")
        self.assertIn("hours_for", self.gdb("backtrace").split("\n")[0])
        self.check("reverse-finish", "work", now=4)
        self.check("up", "unload")
        self.check("advance @throw", "throw", now=8, puck=2)
        self.gdb("reverse-step")
        self.assertGreaterEqual(self.line(), MARKS["diary"])
        self.assertIn("unload", self.gdb("backtrace").split("\n")[0])
        self.gdb(self.place("break @land"))
        self.check("reverse-next 4", "land", now=8)

    def test_a_loop_goes_back_one_turn_at_a_time(self):
        self.start(at="@load if i == 2 && number == 3")
        self.check("reverse-next 2", "load", i=1, number=3)
        self.check("reverse-next 2", "load", i=0)
        self.check("reverse-next 2", "start")
        self.assertIn("no line before", self.check("reverse-next", "start", number=3))
        self.gdb(self.place("break @load if i == 1"))
        self.check("reverse-continue", "load", i=1, number=2)
        self.check("reverse-continue", "load", i=1, number=1)
        self.assertIn("No breakpoint stops the run before that.\n[event 0,", self.gdb("reverse-continue"))

    def test_memory_on_the_heap_is_watched_backwards(self):
        self.start()
        self.gdb("pucks", "stats", "continue", "watch *quay.landed")
        for number, before in [(3, 300), (2, 100)]:
            self.check("reverse-continue", "land", puck=number)
            self.assertEqual(self.value("+*quay.landed"), str(before))

    def test_the_models_commands(self):
        self.start()
        self.assertIn("event 8, time 5", self.gdb("sim until 5"))
        self.assertRegex(self.gdb("sim show crane"), r"\nship#2 \(200 tonnes\) +time-delayed")
        self.assertRegex(self.gdb("future"), r"\n8 +ship#2")
        self.assertIn("ship#3 (300 tonnes): condition-delayed", self.check("puck 3", "queue", number=3))
        self.assertEqual(self.gdb("puck 2 frame 1 output number"), "2")
        self.check("next", "take", now=8, puck=3)
        self.assertIn("[event 9, time 8", self.gdb("back"))
        self.gdb("goto 3", "sim break 6", "sim break crane.entries >= 3", "watch berths if number == 3")
        stops = ["at time 6.\n[event 8, time 6:", "set 0.\n[event 10,", "crane.entries >= 3.\n[event 10,", "set 1."]
        for stop in stops:
            self.assertIn(stop, self.gdb("continue"))
        for stop in reversed(stops[:-1]):
            self.assertIn(stop, self.gdb("reverse-continue"))
        self.assertIn("Did you mean 'berths'?", self.gdb("watch bertsh"))
        listed = self.gdb("info breakpoints")
        self.assertIn('No symbol "nonsense"', self.gdb("watch *(long*) $sp if nonsense"))
        self.assertEqual(self.gdb("info breakpoints"), listed)
        self.assertIn("Did you mean 'step'?", self.gdb("sim stpe"))

    def test_a_wait_that_is_cut_short_says_so(self):
        for trouble, words in [("interrupt", "ship#1 is interrupted: storm."), ("cancel", "ship#1 is cancelled.")]:
            self.start("--trouble " + trouble, at="@work")
            self.assertIn(words, self.check("next", "work", now=2.5))
            self.assertEqual(self.value("ship.tonnes"), "100")

    def test_a_failure_stops_where_it_began(self):
        for trouble, words in [("throw", "planted"), ("misuse", "that time has passed"), ("crash", "SIGABRT")]:
            self.start("--trouble " + trouble)
            self.assertIn(words, self.check("continue", trouble, number=2))
            self.assertEqual(self.value("ship.tonnes"), "200")
            self.gdb("reverse-next")
            self.assertEqual(self.line(), MARKS[trouble] - 1)

    def test_the_models_file_is_written_once(self):
        self.start("--crowd 1", at="@leave if number == 2")
        self.gdb("goto 2", "continue", "reverse-next", "goto 7", "continue")
        self.assertIn("exited normally", self.gdb("continue"))
        self.assertEqual((self.folder / "diary.txt").read_text(), "unloaded 1\nunloaded 2\nunloaded 3\n")

    def test_a_changed_variable_counts_from_then_on(self):
        self.start("--crowd 2", at="@take if number == 2")
        self.gdb("reverse-next", "set var ship.tonnes = 7")
        self.assertIn("no way back", self.gdb("reverse-next"))
        self.assertIn("writes no files", self.gdb("continue"))
        self.assertEqual(self.value("+*quay.landed"), "407")
        self.gdb(self.place("break @land if ship.number == 2"), "reverse-continue")
        self.assertEqual(self.value("ship.tonnes"), "7")

    def test_a_condition_can_compare_a_control_and_names_a_slip(self):
        self.start(at="@land if quay.berths < 1 && ship.number == 2")
        self.assertEqual([self.value(text) for text in ("ship.number", "quay.berths + 2", "quay.berths == 0")],
                         ["2", "2", "true"])
        self.assertIn('No symbol "nonsense"', self.gdb("delete", "watch berths if nonsense > 1", "continue"))

    def test_a_long_run_goes_back_without_stopping_at_each_hit(self):
        self.start("--laps 1000000", at="@home")
        self.gdb("python stops = []; gdb.events.cont.connect(stops.append)", self.place("break @lap"))
        self.check("reverse-continue", "lap", lap=1000000)
        self.check("reverse-continue", "lap", lap=999999)
        self.gdb("delete", self.place("break @land"))
        self.check("reverse-continue", "land", now=13)
        self.assertLess(int(self.gdb("python print(len(stops)); gdb.events.cont.disconnect(stops.append)")), 10000)

    def test_ctrl_c_pauses_and_the_snapshots_survive_it(self):
        self.start("--laps 2000000000", at="@sail if lap == 20")
        process = int(self.gdb("python print(gdb.selected_inferior().pid)"))
        self.gdb(self.place(r'dprintf @lap,"running\n"'), "enable delete $bpnum")
        self.gdb.send("continue")
        self.gdb.process.stdout.readline()
        os.killpg(os.getpgid(process), signal.SIGINT)
        self.assertIn("[event ", self.gdb.answer())
        self.assertIn("[event 3, time 0: ship#3", self.gdb("delete", "goto 3"))


class Command(ProgramTest):
    def test_the_session_of_the_manual(self):
        page = (SOURCE / "docs/debugging.md").read_text()
        self.write("port.cpp", re.search(r"```cpp\n(// port.cpp.*?)```", page, re.S)[1])
        gdb = Gdb(self.folder, "port.cpp")
        self.addCleanup(gdb.close)
        session = "".join(re.findall(r"```gdb\n(.*?)```", page, re.S))
        greeting, *parts = re.split(r"^\(gdb\) (.*)\n", session, flags=re.M)
        self.assertEqual("$ pucksim debug port.cpp\n" + gdb.greeting, greeting)
        for command, shown in zip(parts[::2], parts[1::2]):
            self.assertEqual(gdb(command), shown, command)

    def test_a_model_with_its_own_main_a_long_loop_and_an_overflow(self):
        is_clang = re.search(r"CMAKE_CXX_COMPILER:.*clang", (BUILD / "CMakeCache.txt").read_text())
        turns = 1000 if is_clang else 1000000
        self.write("it's a loop.cpp", """#include <pucksim/pucksim.hpp>
            long deep(long depth) {
                return deep(depth + 1) + fmt::formatted_size("{}", depth);
            }
            int main() {
                pucksim::Simulation sim;
                sim.spawn("adder", [] {
                    long sum = 0;
                    for (long i = 1; i <= TURNS; ++i)
                        sum += i;
                    deep(0);
                });
                sim.run();
            }""".replace("TURNS", str(turns)))
        gdb = Gdb(self.folder, "it's a loop.cpp")
        self.addCleanup(gdb.close)
        self.assertEqual(gdb("tbreak deep if depth == 5", "continue", "output depth"), "5")
        self.assertIn("SIGSEGV", gdb("continue"))
        deepest = int(gdb("up", "output depth"))
        self.assertEqual(gdb("reverse-finish", "output depth"), str(deepest - 1))
        self.assertEqual(gdb("break 10", "reverse-continue", "reverse-continue", "output i"), str(turns - 1))

    def test_mistakes_are_named(self):
        self.write("notes.txt", "no program")
        for words, variables, cause in [(["notes.txt"], {}, "neither a program nor"), ([], {}, "comes first"),
                                        (["--dap", "a.cpp"], {}, "takes no file"), (["true"], {}, "no debugger in it"),
                                        ([program("quay")], {"GDB": "no-gdb"}, "Install gdb 13"),
                                        ([program("quay"), "--trouble", "a\necho b"], {}, "a line break"),
                                        ([program("quay"), "--lpas", "1"], {}, "Did you mean '--laps'?")]:
            done = subprocess.run([PUCKSIM, "debug", *words], cwd=self.folder, env={**os.environ, **variables},
                                  input="", capture_output=True, text=True, check=False)
            self.assertIn(cause, done.stderr)
            self.assertNotEqual(done.returncode, 0)
