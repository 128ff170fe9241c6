"""Real MPI ranks, and launchers that must not be taken for them."""
import contextlib
import os
import sqlite3
import subprocess
import unittest

from programs import ProgramTest, program, rows

STUDY = ["--sweep", "tellers=1,2", "--replications", "60"]


@unittest.skipIf(os.environ.get("PUCKSIM_MPI") == "1", "pucksim was built with MPI")
class WithoutMpi(ProgramTest):
    def test_help_and_shards_work_under_srun(self):
        for srun in ({"PMI_SIZE": "4", "PMI_RANK": "1"}, {"PMIX_RANK": "1", "SLURM_STEP_NUM_TASKS": "4"}):
            self.assertIn("--shard", self.call("study", "--help", env=srun).stdout)
            done = self.call("study", "--replications", 8, "--shard", "1/4", "--csv", "-", env=srun)
            self.assertEqual({row["replication"] for row in rows(done.stdout)}, {"1", "5"})
            self.assertIn("built without MPI", self.call("study", env=srun, status=2).stderr)
        self.call("study", env={"PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "1"})


@unittest.skipUnless(os.environ.get("PUCKSIM_MPI") == "1", "pucksim was built without MPI")
class Ranks(ProgramTest):
    def stored_runs(self):
        with contextlib.closing(sqlite3.connect(self.folder / "s.db")) as database:
            return database.execute("SELECT count(*) FROM runs").fetchone()[0]

    def mpirun(self, ranks, *words, status=0, name="study"):
        # Shared memory only: the ranks are all on this machine.
        env = {**os.environ, "PAUSE_MS": "5", "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
               "OMPI_MCA_btl": "^tcp", "OMPI_MCA_oob_tcp_if_include": "lo"}
        done = subprocess.run(["mpirun", "--oversubscribe", "-n", str(ranks), program(name), *map(str, words)],
                              cwd=self.folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              timeout=120, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_a_search_has_the_same_answer_on_any_number_of_ranks(self) -> None:
        search = ["--search", "tellers=1..8", "--search", "mean-gap=0.2..2", "--lowest", "tellers.utilisation",
                  "--budget", "80", "--chatty", "--wide-csv", "-"]
        done = self.mpirun(3, *search, "--jobs", 2)
        self.assertEqual(done.stdout, self.out("study", *search))
        self.assertEqual(done.stderr.count(" in process "), len(rows(done.stdout)))

    def test_real_ranks_share_the_runs_and_give_the_same_results(self):
        whole = self.out("study", *STUDY, "--csv", "-")
        for ranks in (1, 3):
            printed = self.mpirun(ranks, *STUDY, "--chatty", "--csv", "a.csv", "--store", f"{ranks}.db").stdout
            processes = [line.split()[-1] for line in printed.splitlines() if "in process" in line]
            self.assertEqual((len(processes), len(set(processes))), (120, ranks))
            self.assertEqual((self.folder / "a.csv").read_text(), whole)
        self.assertEqual(self.mpirun(3, *STUDY, "--chatty", "--jobs", 2, "--csv", "-").stdout, whole)
        self.assertEqual(self.mpirun(2, *STUDY, "--fail-at", 7, status=1).stderr.count("To repeat it"), 2)
        self.assertEqual(self.mpirun(3, "--tellers", 0, status=2).stderr.count("tellers is '0'"), 1)

    def test_ranks_give_the_same_records(self):
        self.mpirun(3, *STUDY, "--records", "r.csv")
        self.assertEqual((self.folder / "r.csv").read_text(), self.out("study", *STUDY, "--records", "-"))

    def test_ranks_with_other_files_or_options_are_refused(self):
        words = ["--replications", 20, "--weights", "w.csv", "--chatty", "--store", "s.db"]
        node = self.folder / "node"
        node.mkdir()

        def with_a_rank_elsewhere(*more, status):
            return self.mpirun(2, *words, ":", "-n", 1, "--wdir", node, program("study"), *words, *more, status=status)

        self.write("w.csv", "weight\n7\n")
        self.write("node/w.csv", "weight\n8\n")
        done = with_a_rank_elsewhere(status=2)
        self.assertIn("rank 2 has other contents in w.csv than rank 0", done.stderr)
        self.assertEqual((done.stdout, self.stored_runs()), ("", 0))
        self.write("node/w.csv", "weight\n7\n")
        self.assertIn("rank 2 has another seed", with_a_rank_elsewhere("--seed", 2, status=2).stderr)
        self.assertIn("rank 2 has other scenarios or parameters", with_a_rank_elsewhere("--log", 2, status=2).stderr)
        self.assertIn("rank 2 has another shard", with_a_rank_elsewhere("--shard", "1/2", status=2).stderr)
        with_a_rank_elsewhere(status=0)
        self.assertEqual(self.stored_runs(), 20)
        (node / "w.csv").unlink()
        self.assertIn("Rank 2 does no work: w.csv: cannot be read", with_a_rank_elsewhere(status=0).stderr)

    def test_a_death_on_any_rank_loses_only_its_own_run(self):
        done = self.mpirun(3, "--hazard", "exit", "--sweep", "customers=1..12", "--replications", 4, "--csv", "-",
                           name="hazards", status=1)
        self.assertEqual(done.stderr.count("failed: it called exit(0)"), 12)
        self.assertEqual(len([row for row in rows(done.stdout) if row["metric"] == "arrivals"]), 36)

    def test_help_is_printed_once(self):
        self.assertEqual(self.mpirun(2, "--help").stdout.count("--shard"), 1)

    def test_a_program_may_begin_and_end_mpi_itself(self):
        printed = self.mpirun(3, "--replications", 30, "--csv", "-", name="own_mpi")
        self.assertEqual([row["value"] for row in rows(printed.stdout) if row["metric"] == "end_time"], ["2"] * 58)
        self.assertEqual(printed.stderr.count("replication 7 of scenario 'base' failed: it called exit(3)"), 2)

    def test_the_launcher_of_another_mpi_is_refused(self):
        # As MPICH's mpiexec does, which Open MPI does not understand.
        env = {"PMI_SIZE": "3", "PMI_RANK": "1", "OMPI_MCA_btl": "self", "OMPI_MCA_ess_singleton_isolated": "1"}
        done = self.call("study", "--chatty", env=env, status=2)
        self.assertIn("the launcher started 3 processes, but MPI finds 1", done.stderr)
        self.assertEqual(done.stdout, "")
