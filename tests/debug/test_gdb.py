"""Real gdb on the workshop model, whose events test_debugger.py lists."""
import re
import subprocess

from programs import BUILD, ProgramTest, program, workshop_line


def stop_at(mark, condition=""):
    return f"break workshop.cpp:{workshop_line(mark)}" + (condition and " if " + condition)


class Gdb(ProgramTest):
    def gdb(self, *commands, target=None):
        """What each command prints."""
        script = [word for command in commands for word in ("-ex", "echo @@@\\n", "-ex", command)]
        done = subprocess.run(["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", "-iex",
                               f"add-auto-load-safe-path {BUILD}", *script, *(target or [program("workshop")])],
                              cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=600, check=False)
        self.assertNotIn("Python Exception", done.stdout)
        return done.stdout.split("@@@\n")[1:]

    def check_suspended(self, pucks, backtrace, variables, outer):
        self.assertRegex(pucks, rf"worker#1 +time-delayed until 3.5 +workshop.cpp:{workshop_line('first wait')}")
        self.assertRegex(pucks, rf"foreman#3 +condition-delayed +workshop.cpp:{workshop_line('condition')}")
        self.assertRegex(backtrace,
                         rf"^#0 .*use \(.*length=2.5\) at .*:{workshop_line('first wait')}\n#1 .*worker \(.*\n$")
        self.assertIn("marker = 101", variables)
        self.assertIn("one = 1 of facility 'drill', held", variables)
        self.assertIn("start = 1", outer)

    def test_next_stays_with_its_puck_while_another_runs_the_same_function(self):
        # With --deadlock, the second worker passes both of these lines while the first waits.
        output = self.gdb("t" + stop_at("first wait", "$puck() == 1"), "run --deadlock", "next", "print marker",
                          "print $now()", "backtrace", "backtrace -no-filters")
        self.assertRegex(output[2], rf"{workshop_line('seize second')}\s+auto two")
        self.assertEqual(output[3:5], ["$1 = 101\n", "$2 = 3.5\n"])
        self.assertRegex(output[5], r"^#0 +use .*\n#1 +worker .*\n$")
        self.assertIn("run_pucks", output[6].splitlines()[-1])

    def test_step_skips_the_library(self):
        output = self.gdb("t" + stop_at("start"), "run", *["step"] * 8)
        lines = [int(re.findall(r"^(\d+)\t", text, re.M)[-1]) for text in output[2:]]
        self.assertNotIn("include/pucksim/", "".join(output[2:]))
        marks = ("seize first", "first wait", "seize second", "second wait", "count")
        self.assertEqual(list(dict.fromkeys(lines))[2:7], [workshop_line(mark) for mark in marks])

    def test_any_puck_can_be_looked_into_and_the_run_goes_on(self):
        output = self.gdb(stop_at("seize first", '$now() > 1 && $_streq($puck_name(), "worker")'), "run --crowd 1",
                          "info pucks", "puck 1", "puck worker#1 info locals", "puck 1 frame 1 info args",
                          "puck 2 print marker", "print marker", "print shop", "puck 9", "continue")
        self.check_suspended(*output[2:6])
        self.assertRegex(output[2], r"\* worker#2 +active.*\n.*\n +onlooker#4 +dormant")
        self.assertEqual(output[6:8], ["$1 = 102\n", "$2 = 102\n"])
        self.assertIn("{drill = facility 'drill': 1 of 1 in use, 0 waiting, held by worker#1, "
                      "saw = facility 'saw': 0 of 1 in use, 0 waiting, done = jobs done = 0, heat = 20}", output[8])
        self.assertIn("No puck '9' is alive", output[9])
        self.assertIn("exited normally", output[10])

    def test_misuse_is_explained(self):
        output = self.gdb("info pucks", stop_at("seize first", "$puck() == 2"), "run", "puck 1 next", "print $now()")
        self.assertEqual(output[0], "The model is not running.\n")
        self.assertIn("break LINE if $puck() == 1", output[3])
        self.assertEqual(output[4], "$1 = 2\n")

    def test_an_element_that_cannot_be_read_is_left_to_gdb(self):
        output = self.gdb(stop_at("start"), "run", "print *(pucksim::Facility*) 8")
        self.assertIn("Cannot access memory", output[2])

    def test_a_core_file(self):
        # gdb's own core files lose the stacks that madvise guards.
        self.gdb("set environment PUCKSIM_STACK_GUARD mprotect", "run --crashes", "gcore core")
        output = self.gdb("info pucks", "puck 1", "puck 1 info locals", "puck 1 frame 1 info args",
                          "puck 1 print one.puck_", target=[program("workshop"), "core"])
        self.check_suspended(*output[:4])
        self.assertIn("= worker#1, time-delayed until 3.5, at workshop.cpp:", output[4])
