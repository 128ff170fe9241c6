"""valgrind's memcheck finds nothing wrong with correct models, and still finds what is wrong inside a puck."""
import subprocess

from programs import ProgramTest, program


class Memcheck(ProgramTest):
    def errors(self, name, *words):
        done = subprocess.run(["valgrind", "--leak-check=full", program(name), *words], capture_output=True, text=True,
                              cwd=self.folder, timeout=600, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("switching stacks", done.stderr)
        return done.stderr

    def test_correct_models_have_no_errors(self):
        for command in ("barbershop", "barbershop --profile", "barbershop --replications 6 --jobs 2", "machine_shop",
                        "production_line"):
            with self.subTest(command):
                self.assertIn("ERROR SUMMARY: 0 errors", self.errors(*command.split()))

    def test_a_puck_that_reads_freed_memory_is_the_only_error(self):
        report = self.errors("careless")
        self.assertIn("ERROR SUMMARY: 1 errors", report)
        self.assertRegex(report, r"Invalid read of size 4\n.*careless\.cpp")
