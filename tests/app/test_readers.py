"""A store can be read while a study adds to it, and a reader holds no study up in silence."""
import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import unittest

from programs import SOURCE, ProgramTest, program


class Readers(ProgramTest):
    def setUp(self):
        super().setUp()
        self.out("study", "--replications", 2, "--store", "shop.db")

    def start(self, replications, pause):
        study = subprocess.Popen([program("study"), "--replications", str(replications), "--store", "shop.db"],
                                 cwd=self.folder, env={**os.environ, "PAUSE_MS": str(pause)}, text=True,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(study.communicate)
        self.addCleanup(study.kill)
        return study

    def connect(self):
        return contextlib.closing(sqlite3.connect(self.folder / "shop.db", timeout=60))

    def test_a_reader_that_does_not_let_go_is_named_and_nothing_is_lost(self):
        with self.connect() as reader:
            unfinished = reader.execute("SELECT * FROM results")
            study = self.start(10, 0)
            self.assertIn("The store shop.db is locked by another program", study.stderr.readline())
            unfinished.close()
            self.assertEqual(study.wait(), 0)
            self.assertEqual(reader.execute("SELECT count(*) FROM runs").fetchone(), (10,))

    def test_a_store_is_one_plain_file_that_needs_no_writable_folder(self):
        self.assertEqual([path.name for path in self.folder.iterdir()], ["shop.db"])
        with self.connect() as reader:
            self.assertEqual(reader.execute("PRAGMA journal_mode").fetchone(), ("delete",))

    @unittest.skipUnless(shutil.which("Rscript"), "needs R")
    def test_the_r_of_the_manual_reads_a_store_in_use(self):
        if subprocess.run(["Rscript", "-e", "library(RSQLite)"], capture_output=True, check=False).returncode != 0:
            self.skipTest("needs RSQLite")
        lines = re.search(r'Rscript -e "(.*)"', (SOURCE / "docs/formats.md").read_text())[1]
        study = self.start(100_000, 20)
        self.write("read.R", f"for (i in 1:20) {{ stopifnot(nrow({{ {lines} }}) > 0); DBI::dbDisconnect(db) }}")
        done = subprocess.run(["Rscript", "read.R"], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stderr, study.poll()), (0, "", None))
