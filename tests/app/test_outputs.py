"""An output replaces only an empty file or one of its own kind."""
import json
import os
import shutil
import subprocess

from programs import SOURCE, ProgramTest, program

OUTPUTS = {"csv": ["--csv"], "json": ["--json"], "page": ["--html"],
           **{f"trace.{form}": ["--trace-format", form, "--trace"] for form in ("text", "csv", "json")}}


class Replacing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.outputs = dict(OUTPUTS)
        probe = subprocess.run([program("study"), "--html", os.devnull], capture_output=True, text=True, check=False)
        if "built without" in probe.stderr:
            del self.outputs["page"]

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def check_refused(self, *words, name="study"):
        """The model is chatty, so a refusal that prints nothing came before any run."""
        before = self.files()
        message = self.refusal(name, "--chatty", *words)
        self.assertEqual(self.files(), before)
        return message

    def test_each_replaces_its_own_kind_and_no_other(self):
        for name, option in self.outputs.items():
            self.out("study", *option, self.write(name, ""))
        for name, option in self.outputs.items():
            for other in self.outputs:
                with self.subTest(output=name, file=other):
                    if other.split(".")[0] != name.split(".")[0]:
                        self.assertIn("is not replaced with", self.check_refused(*option, other))
                        continue
                    copy = shutil.copy(self.folder / other, self.folder / "copy")
                    self.out("study", "--seed", 2, *option, copy)
                    self.assertNotEqual(copy.read_bytes(), (self.folder / other).read_bytes())

    def test_a_study_in_which_every_run_fails_keeps_earlier_results(self):
        options = [word for name in ("csv", "json") for word in (*OUTPUTS[name], name)]
        self.out("study", *options)
        before = self.files()
        self.assertIn("csv is left as it was", self.call("study", "--fail-at", 1, *options, status=1).stderr)
        self.assertEqual(self.files(), before)

    def test_a_users_own_files_are_kept(self):
        self.out("study", "--store", "s.db")
        shutil.copy(SOURCE / "tests/programs/study.cpp", self.folder)
        self.write("a.csv", "scenario,replication,metric,value,remark\nbase,1,x,2,mine\n")
        self.write("a.json", json.dumps({"format": 1, "model": "bank", "seed": 1, "fingerprint": "0", "warnings": []}))
        self.write("t.json", '{"traceEvents":[{"ph":"M","pid":1}]}')
        self.write("a.html", "<!DOCTYPE html>\n<title>Simulation results</title>Made with pucksim, by me")
        self.write("blank.txt", "\n")
        (self.folder / "soft").symlink_to("s.db")
        os.link(self.folder / "s.db", self.folder / "hard")
        for name in self.files():
            for option in self.outputs.values():
                with self.subTest(option=option, file=name):
                    self.assertIn(f"{name} holds ", self.check_refused(*option, name))

    def test_a_store_does_not_replace_even_one_byte(self):
        self.assertIn("not a pucksim store", self.check_refused("--store", self.write("length.txt", "5")))

    def test_a_name_that_promises_another_format_is_refused(self):
        for option, name, advice in (("--records", "out.xlsx", ".csv"), ("--csv", "out.csv.GZ", ".csv"),
                                     ("--wide-csv", "out.json", ".csv"), ("--json", "out.csv", ".json"),
                                     ("--html", "out.pdf", ".html"), ("--trace", "out.parquet", ".csv"),
                                     ("--store", "out.csv", ".db")):
            with self.subTest(option):
                self.assertRegex(self.check_refused(option, name), f"{name} has the extension of another .*{advice}\n")
        self.out("study", "--csv", "out.txt", "--json", "out.JSON", "--wide-csv", "out.xl")

    def test_the_program_is_kept(self):
        copy = shutil.copy(program("study"), self.folder)
        done = subprocess.run([copy, "--csv", copy], capture_output=True, check=False)
        self.assertNotEqual(done.returncode, 0)
        self.out(copy)

    def test_an_input_is_kept_even_if_it_is_of_the_same_kind(self):
        self.write("w.csv", "scenario,replication,metric,value\nweight\n7\n")
        (self.folder / "soft").symlink_to("w.csv")
        os.link(self.folder / "w.csv", self.folder / "hard")
        for name in ("w.csv", "soft", "hard"):
            self.assertIn("used for something else", self.check_refused("--weights", "w.csv", "--csv", name))

    def test_a_link_to_a_file_that_the_command_will_make(self):
        (self.folder / "link").symlink_to("new")
        self.check_refused("--store", "new", "--csv", "link")
        self.check_refused("--store", "link", "--csv", "new")
        self.check_refused("--json", "new", "--csv", "link")
        self.out("study", "--csv", "link")
        self.assertEqual((self.folder / "new").read_text(), self.out("study", "--csv", "-"))

    def test_a_path_through_a_missing_folder_leads_nowhere(self):
        self.write("mine", "mine")
        self.assertIn("cannot be written", self.call("study", "--csv", "none/../mine", status=1).stderr)
        self.assertEqual(self.files(), {"mine": b"mine"})

    def test_pipes_are_no_files(self):
        command = r'"$0" --weights <(printf "weight\n7") --csv >(grep ,weight, >&2) --json a.json'
        done = subprocess.run(["bash", "-c", command, program("study")], cwd=self.folder, capture_output=True,
                              text=True, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, "base,1,weight,7\n"))

    def test_the_side_files_of_a_store(self):
        self.out("study", "--store", "old.db")
        for ending in ("-journal", "-wal", "-shm"):
            self.assertIn("beside a store", self.check_refused("--store", "new.db", "--csv", "new.db" + ending))
            self.assertIn("beside a store", self.check_refused("--csv", "old.db" + ending))
        self.out("study", "--csv", "lab-journal")

    def test_a_file_that_appears_during_the_study_is_kept_and_so_are_the_results(self):
        with subprocess.Popen([program("study"), "--chatty", "--until", "1", "--replications", "5000",
                               "--csv", "a.csv"], text=True,
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as study:
            study.stdout.readline()  # It prints more than the pipe holds, so it cannot finish yet.
            self.write("a.csv", "mine")
            message = study.communicate()[1]
        self.assertEqual((study.returncode, (self.folder / "a.csv").read_text()), (1, "mine"))
        self.assertTrue((self.folder / message.split("That is in ")[1].strip()).read_text().startswith("scenario,"))
