"""Nothing is lost, nothing is mixed, and the results are the same however the work was shared or interrupted."""
import contextlib
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import time

from programs import SOURCE, ProgramTest, program, rows

STUDY = ["--sweep", "tellers=1,2", "--replications", "60"]


class StoreTest(ProgramTest):
    def query(self, sql, store="s.db"):
        with contextlib.closing(sqlite3.connect(self.folder / store, timeout=60)) as database:
            return database.execute(sql).fetchall()

    def stored_runs(self):
        try:
            return self.query("SELECT count(*) FROM runs")[0][0] if (self.folder / "s.db").exists() else 0
        except sqlite3.OperationalError:
            return 0

    def check_resumes(self):
        """The same command runs just what is missing, and gives what an undisturbed study does."""
        kept = self.stored_runs()
        self.assertTrue(0 < kept < 120, kept)
        done = self.call("study", *STUDY, "--chatty", "--store", "s.db", "--csv", "-")
        self.assertEqual(done.stderr.count("in process"), 120 - kept)
        self.assertEqual(done.stdout, self.out("study", *STUDY, "--csv", "-"))
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])


class Resuming(StoreTest):
    def kill_with(self, sign):
        with subprocess.Popen([program("study"), *STUDY, "--chatty", "--store", "s.db", "--jobs", "2"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, env={**os.environ, "PAUSE_MS": "200"},
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            while self.stored_runs() < 3 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(sign)
        self.assertEqual(process.returncode, -sign)

    def test_after_kill_9(self):
        self.kill_with(signal.SIGKILL)
        self.assertIn("planned runs are missing", self.call("study", "--merge", "s.db", status=1).stdout)
        self.check_resumes()

    def test_a_store_with_no_run_yet_says_so(self):
        self.out("study", "--replications", 1, "--shard", "0/2", "--store", "s.db")
        self.assertIn("1 planned run is missing", self.call("study", "--merge", "s.db", status=1).stdout)

    def test_after_ctrl_c(self):
        self.kill_with(signal.SIGINT)
        self.check_resumes()

    def test_after_the_disk_fills(self):
        self.out("study", *STUDY[:3], 2, "--chatty", "--store", "s.db")
        room = (self.folder / "s.db").stat().st_size + 16384
        done = subprocess.run([program("study"), *STUDY, "--chatty", "--store", "s.db"], cwd=self.folder, text=True,
                              capture_output=True, check=False,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertEqual(done.returncode, 1)
        self.assertIn("study: the store s.db: ", done.stderr)
        self.check_resumes()

    def test_replications_and_scenarios_can_be_added_and_fewer_asked_for(self):
        self.out("study", "--sweep", "tellers=2", "--replications", 10, "--chatty", "--store", "s.db")
        self.check_resumes()
        self.assertEqual(self.out("study", *STUDY[:3], 5, "--chatty", "--store", "s.db"),
                         self.out("study", *STUDY[:3], 5))

    def test_a_precision_stops_at_the_same_replication(self):
        words = ["--precision", "tellers.utilisation=0.02", "--csv", "-"]
        self.out("study", "--replications", 500, "--store", "s.db")
        self.assertEqual(self.out("study", *words, "--store", "s.db"), self.out("study", *words))

    def test_a_failure_is_stored_and_reported_again(self):
        for words in (["--replications", 3, "--fail-at", 2, "--store", "s.db"],) * 2 + (["--merge", "s.db"],):
            self.assertIn("--replication 2 --fail-at 2", self.call("study", *words, status=1).stderr)
        self.assertEqual(self.query("SELECT replication FROM runs WHERE error LIKE '%negative%'"), [(2,)])


class OutOfMemory(StoreTest):
    def capped(self, *words, trouble=None, status=1):
        """With 256 MiB. One arena, as each further one reserves 64 MiB."""
        env = {**os.environ, "MALLOC_ARENA_MAX": "1", **({"TROUBLE": trouble} if trouble else {})}
        done = subprocess.run([program("study"), *map(str, words), "--chatty", "--store", "s.db"], cwd=self.folder,
                              text=True, capture_output=True, check=False, env=env, timeout=300,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20)))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def check_a_replication(self, trouble, cause):
        self.assertRegex(self.capped(*STUDY, "--jobs", 1, trouble=trouble),
                         f"replication 40 of scenario 'tellers=1' failed: .*{cause}")
        self.assertEqual(self.query("SELECT count(*) FROM runs WHERE error IS NULL"), [(118,)])
        done = self.call("study", *STUDY, "--chatty", "--store", "s.db", "--csv", "-")
        self.assertEqual((done.stderr.count("in process"), done.stdout), (2, self.out("study", *STUDY, "--csv", "-")))

    def test_for_stacks(self):
        self.check_a_replication("pucks", "no memory for another stack")

    def test_in_a_replication(self):
        self.check_a_replication("heap", "not enough memory")

    def test_where_nothing_may_throw(self):
        resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
        self.check_a_replication("heap in noexcept", "crashed")

    def test_for_the_results(self):
        self.out("study", *STUDY[:3], 2, "--chatty", "--store", "s.db")
        self.assertIn("study: there is not enough memory", self.capped(*STUDY[:3], 20_000_000))
        self.check_resumes()

    def test_a_shard_needs_room_for_its_own_runs_only(self):
        self.capped(*STUDY[:3], 20_000_000, "--shard", "7/1000000", "--jobs", 1, status=0)
        self.assertEqual(self.stored_runs(), 40)

    def test_for_workers(self):
        self.assertRegex(self.capped(*STUDY[:3], 5000, "--jobs", 4096), "cannot be started|memory")
        self.assertEqual(self.out("study", *STUDY, "--chatty", "--store", "s.db", "--csv", "-"),
                         self.out("study", *STUDY, "--csv", "-"))


class Mixing(StoreTest):
    def test_other_settings_are_refused_and_change_nothing(self):
        self.write("w.csv", "weight\n7\n")
        words = ["--weights", "w.csv", "--store", "s.db"]
        self.out("study", *words)
        before = (self.folder / "s.db").read_bytes()
        self.assertIn("has seed = 1, but this run has 2", self.refusal("study", *words, "--seed", 2))
        self.assertIn("has until = 50, but this run has 60", self.refusal("study", *words, "--until", 60))
        self.assertIn("tellers = 2, but this run has 3", self.refusal("study", *words, "--tellers", 3))
        self.assertIn("has model = study, but this run has trucks", self.refusal("trucks", "--store", "s.db"))
        self.write("w.csv", "weight\n8\n")
        self.assertIn("that file has other contents", self.refusal("study", *words))
        self.assertEqual((self.folder / "s.db").read_bytes(), before)

    def test_another_build_is_accepted_only_on_request_and_if_it_agrees(self):
        self.out("study", "--store", "s.db")
        rebuilt = self.folder / "rebuilt"
        shutil.copy(program("study"), rebuilt)
        with rebuilt.open("ab") as file:
            file.write(b"another build")
        self.assertIn("another build", self.refusal(rebuilt, "--store", "s.db"))
        self.assertIn("also has scenario 'base'",
                      self.refusal(rebuilt, "--store", "s.db", "--accept-build", "--sweep", "tellers=3"))
        drifted = self.call(rebuilt, "--store", "s.db", "--accept-build", status=2, env={"DRIFT": "1"})
        self.assertIn("does not repeat replication 1", drifted.stderr)
        self.out(rebuilt, "--store", "s.db", "--accept-build", "--replications", 3)
        self.assertEqual(self.stored_runs(), 3)

    def test_a_file_that_is_no_store_of_ours_is_left_alone(self):
        self.query("CREATE TABLE mine (x)", "other.db")
        self.assertIn("not a pucksim store", self.refusal("study", "--store", "other.db"))
        self.write("notes.txt", "my notes " * 100)
        self.assertIn("not a database", self.call("study", "--store", "notes.txt", status=1).stderr)
        self.assertEqual((self.folder / "notes.txt").read_text(), "my notes " * 100)
        self.out("study", "--store", "s.db")
        self.query("PRAGMA user_version = 3")
        self.assertIn("needs a newer pucksim", self.refusal("study", "--merge", "s.db"))
        self.call("study", "--merge", "typo.db", status=1)
        self.assertFalse((self.folder / "typo.db").exists())


class Format(StoreTest):
    def test_the_results_view_has_what_the_csv_has(self):
        table = rows(self.out("study", *STUDY[:3], 3, "--note", "'; DROP TABLE runs --",
                              "--store", "s.db", "--csv", "-"))
        self.assertCountEqual(self.query("SELECT scenario, replication, metric, value FROM results"),
                              [(row["scenario"], int(row["replication"]), row["metric"],
                                float(row["value"]) if row["value"] else None) for row in table])

    def test_a_run_of_many_values_comes_back_whole(self):
        whole = self.out("department_store", "--store", "s.db", "--csv", "-")
        self.assertGreater(len(rows(whole)), 128)
        self.assertEqual(self.out("department_store", "--merge", "s.db", "--csv", "-"), whole)

    def test_format_1_opens(self):
        with contextlib.closing(sqlite3.connect(self.folder / "s.db")) as database:
            database.executescript((SOURCE / "tests" / "app" / "store_format_1.sql").read_text())
        done = self.call("trucks", "--merge", "s.db", "--csv", "-", status=1)
        self.assertEqual(done.stdout, "scenario,replication,metric,value\n"
                         "two,1,profit,0.1\ntwo,1,tellers.mean_wait,\ntwo,2,failed,1\n"
                         "three,1,profit,-7\nthree,1,tellers.mean_wait,1e-300\n")
        self.assertIn("replication 2 of scenario 'two' failed: it broke", done.stderr)
        self.assertIn("1 planned run is missing", done.stderr)


class Sharing(StoreTest):
    def test_shards_merge_into_the_whole_study(self):
        whole = self.out("study", *STUDY, "--csv", "-")
        for index in range(4):
            self.out("study", *STUDY, "--shard", f"{index}/3", "--store", f"{index}.db")
        self.assertEqual(self.query("SELECT count(*) FROM runs", "1.db"), [(40,)])
        self.assertEqual(self.out("study", "--merge", "0.db", "1.db", "2.db", "--csv", "-"), whole)
        self.assertIn("40 planned runs are missing",
                      self.call("study", "--merge", "0.db", "3.db", "1.db", status=1).stdout)
        self.out("study", "--merge", "3.db", "2.db", "1.db", "--store", "s.db")
        self.assertEqual(self.out("study", *STUDY, "--store", "s.db", "--csv", "-"), whole)
        self.out("study", *STUDY, "--seed", 2, "--store", "other.db")
        self.assertIn("has seed = 1, but other.db has 2", self.refusal("study", "--merge", "0.db", "other.db"))

    def test_a_merge_prefers_a_success_and_refuses_two_that_differ(self):
        self.out("study", "--replications", 2, "--store", "s.db")
        whole = self.out("study", "--merge", "s.db", "--csv", "-")
        shutil.copy(self.folder / "s.db", self.folder / "failed.db")
        with contextlib.closing(sqlite3.connect(self.folder / "failed.db")) as database:
            database.executescript("UPDATE runs SET error = 'it broke'; DELETE FROM run_values")
        self.call("study", "--replications", 2, "--store", "drifted.db", env={"DRIFT": "1"})
        for index, stores in enumerate([["s.db", "failed.db"], ["failed.db", "s.db"]]):
            for into in ([], ["--store", f"all{index}.db"]):
                self.assertEqual(self.out("study", "--merge", *stores, *into, "--csv", "-"), whole)
                self.assertIn("not deterministic", self.refusal("study", "--merge", *stores, "drifted.db", *into))
