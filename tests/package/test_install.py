"""cmake --install and CPack, each followed by find_package, pkg-config or `pucksim run`."""
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from consumer import BUILD, SOURCE, WITHOUT_APP_LIBRARIES, Consumer, run, setting


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def consumer(self, project, prefix, *options):
        consumer = Consumer(project, self.scratch / project)
        consumer.configure(f"-DCMAKE_PREFIX_PATH={prefix}", *options)
        self.assertTrue(Path(setting("pucksim_DIR", consumer.build)).is_relative_to(prefix))
        return consumer

    def pucksim_run(self, prefix, source, *words):
        model = shutil.copy(SOURCE / source, self.scratch)
        printed = run("env", f"XDG_CACHE_HOME={self.scratch}", prefix / "bin/pucksim", "run", model, *words)
        return printed.removeprefix(f"Compiling {Path(source).name}\n")


class Installed(PackageTest):
    def setUp(self):
        super().setUp()
        run("cmake", "--install", BUILD, "--prefix", self.scratch / "first")
        self.prefix = (self.scratch / "first").rename(self.scratch / "moved elsewhere")

    def test_core_works_without_the_libraries_of_app(self):
        bank = self.consumer("find_core", self.prefix, *WITHOUT_APP_LIBRARIES)
        self.assertEqual(bank.output_of("bank"), "6\n")
        flags = bank.flags("bank.cpp")
        self.assertIn("-fstack-clash-protection", flags)
        self.assertIn("-ffp-contract=off", flags)
        self.assertEqual([flag for flag in flags if flag.startswith(("-W", "-O"))], [])

    def test_app_works(self):
        barbershop = self.consumer("find_app", self.prefix)
        self.assertEqual(barbershop.output_of("barbershop"), run(BUILD / "samples/barbershop"))
        self.assertEqual([flag for flag in barbershop.flags("barbershop.cpp") if flag.startswith("-W")], [])

    @unittest.skipUnless(shutil.which("pkg-config") and shutil.which("make"), "needs pkg-config and make")
    def test_the_makefile_of_the_manual_works(self):
        makefile = re.search(r"```make\n(.*?)```", (SOURCE / "docs/installing.md").read_text(), re.DOTALL)[1]
        (self.scratch / "Makefile").write_text(makefile)
        shutil.copy(SOURCE / "samples/barbershop.cpp", self.scratch / "bank.cpp")
        [file] = self.prefix.rglob("pucksim.pc")
        run("env", f"PKG_CONFIG_PATH={file.parent}", "make", "-C", self.scratch,
            f"CXX={setting('CMAKE_CXX_COMPILER') or 'c++'}")
        self.assertEqual(run(self.scratch / "bank", "--csv", "-"), run(BUILD / "samples/barbershop", "--csv", "-"))

    def test_the_debugger_finds_its_scripts(self):
        with self.assertRaisesRegex(AssertionError, "has no debugger in it"):
            run(self.prefix / "bin/pucksim", "debug", "true")
        self.assertTrue((self.prefix / "share/pucksim/pucksim.vsix").exists())

    def test_app_names_the_libraries_that_it_lacks(self):
        with self.assertRaisesRegex(AssertionError, "pucksim::app needs what was not found: SQLite3, tomlplusplus"):
            self.consumer("find_app", self.prefix, *WITHOUT_APP_LIBRARIES)

    def test_another_version_is_refused(self):
        bank = Consumer("find_core", self.scratch / "bank")
        bank.edit("pucksim 0.1", "pucksim 99.0")
        with self.assertRaisesRegex(AssertionError, r"considered but not accepted"):
            bank.configure(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_nothing_points_back_to_the_checkout(self):
        for path in [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]:
            for folder in (SOURCE, BUILD):
                self.assertNotRegex(path.read_text(), f'("|-I|-L){re.escape(str(folder))}/', path)

    def test_the_manual_is_there(self):
        self.assertTrue((self.prefix / "share/doc/pucksim/docs/installing.md").is_file())


class Packed(PackageTest):
    def pack(self, generator, pattern):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.scratch)
        [package] = self.scratch.glob(pattern)
        return package

    def test_archive(self):
        archive = self.pack("TGZ", "pucksim-*.tar.gz")
        run("tar", "-xf", archive, "-C", self.scratch)
        prefix = self.scratch / archive.name.removesuffix(".tar.gz")
        self.assertEqual(self.consumer("find_core", prefix).output_of("bank"), "6\n")
        self.assertEqual(self.pucksim_run(prefix.rename(self.scratch / "my tools"), "tests/package/bank.cpp"), "6\n")

    @unittest.skipUnless(Path("/etc/debian_version").exists(), "needs Debian's tools")
    def test_debian_package(self):
        package = self.pack("DEB", "libpucksim-dev_*.deb")
        run("dpkg-deb", "--extract", package, self.scratch / "root")
        barbershop = self.consumer("find_app", self.scratch / "root/usr")
        self.assertIn("JOE", barbershop.output_of("barbershop"))
        words = ["--replications", 20]
        self.assertEqual(self.pucksim_run(self.scratch / "root/usr", "samples/barbershop.cpp", *words),
                         run(BUILD / "samples/barbershop", *words))

        depends = run("dpkg-deb", "--field", package, "Depends").strip().split(", ")
        run("dpkg-query", "--show", *depends)
        for name in ("boost-context", "spdlog", "fmt", "sqlite3", "tomlplusplus", "csv"):
            self.assertIn(f"lib{name}-dev", depends)
        self.assertEqual("libopenmpi-dev" in depends, setting("PUCKSIM_MPI").upper() in ("ON", "TRUE", "1"))
        self.assertNotIn("libcli11-dev", depends)
