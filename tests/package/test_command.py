"""`pucksim run` builds a model once, and again whenever anything that went into it has changed."""
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from consumer import BUILD, run, setting

# It includes nothing of pucksim's, so that it compiles in a moment.
MODEL = """#include <stdio.h>
#include "answer.hpp"
int main(int argc, char** argv) {
    printf("%d", ANSWER);
    for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]);
    for (int letter; (letter = getchar()) != EOF;) putchar(letter);
    return argc - 1;
}
"""
ODD = "it's a \"$b\", #1: 50% ü=;"


class Command(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.folder = self.scratch / ODD
        self.folder.mkdir()
        self.pucksim = BUILD / "bin/pucksim"
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.scratch / f"cache {ODD}")}
        (self.folder / "my model.cpp").write_text(MODEL)
        self.answer(1)

    def answer(self, value):
        (self.folder / "answer.hpp").write_text(f"#define ANSWER {value}\n")

    def start(self, *words, **variables):
        return subprocess.Popen([self.pucksim, *words], cwd=self.folder, env={**self.environment, **variables},
                                text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def call(self, *words, typed="", **variables):
        process = self.start(*words, **variables)
        return *process.communicate(typed), process.returncode

    def check(self, printed, compiles, **variables):
        for note in ("Compiling my model.cpp\n" if compiles else "", ""):
            self.assertEqual(self.call("run", "my model.cpp", **variables), (printed, note, 0))

    def test_the_model_gets_the_arguments_and_the_input_and_gives_the_status(self):
        printed, _, status = self.call("run", "my model.cpp", "--help", "a b", "", typed="typed")
        self.assertEqual((printed, status), ("1[--help][a b][]typed", 3))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["answer.hpp", "my model.cpp"])

    def test_a_change_of_a_source_is_noticed_by_its_contents(self):
        self.check("1", compiles=True)
        header = self.folder / "answer.hpp"
        before = header.stat()
        self.answer(2)
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.check("2", compiles=True)
        header.touch()
        self.check("2", compiles=False)
        (self.folder / "my model.cpp").write_text(MODEL.replace("ANSWER", "ANSWER + 5"))
        self.check("7", compiles=True)

    def test_a_model_that_no_longer_compiles_is_not_run(self):
        self.check("1", compiles=True)
        (self.folder / "answer.hpp").unlink()
        printed, message, status = self.call("run", "my model.cpp")
        self.assertEqual((printed, status), ("", 1))
        self.assertRegex(message, r"(?s)answer\.hpp.*pucksim: my model.cpp could not be built")

    def test_files_of_one_name_are_kept_apart(self):
        self.check("1", compiles=True)
        first, self.folder = self.folder, shutil.copytree(self.folder, self.scratch / "other")
        self.answer(2)
        self.check("2", compiles=True)
        self.folder = first
        self.check("1", compiles=False)

    def compiler(self, answer, then=":"):
        script = self.scratch / "compiler"
        script.write_text(f'#!/bin/sh\n{setting("CMAKE_CXX_COMPILER") or "c++"} -DOPTION={answer} "$@" && {then}\n')
        script.chmod(0o755)
        return str(script)

    def test_other_options_and_another_compiler_are_noticed(self):
        self.answer("OPTION")
        self.check("3", compiles=True, CXXFLAGS="-DOPTION='1 + 2'")
        self.check("4", compiles=True, CXXFLAGS="-DOPTION=4")
        self.check("5", compiles=True, CXX=self.compiler(5))
        self.check("6", compiles=True, CXX=self.compiler(6))

    def test_an_edit_while_it_compiles_is_not_missed(self):
        compiler = self.compiler(0, then="echo '#define ANSWER 2' >answer.hpp")
        self.assertEqual([self.call("run", "my model.cpp", CXX=compiler)[0] for _ in range(2)], ["1", "2"])

    def test_another_library_is_noticed(self):
        run("cmake", "--install", BUILD, "--prefix", self.scratch / "prefix")
        self.pucksim = self.scratch / "link"
        self.pucksim.symlink_to(self.scratch / "prefix/bin/pucksim")
        self.check("1", compiles=True)
        next(self.scratch.glob("prefix/**/libpucksim_core.a")).touch()
        self.check("1", compiles=True)

    def test_several_at_once_share_one_build(self):
        results = [process.communicate("") for process in [self.start("run", "my model.cpp") for _ in range(6)]]
        self.assertEqual(sorted(results), [("1", "")] * 5 + [("1", "Compiling my model.cpp\n")])

    def test_a_build_that_is_long_unused_is_removed(self):
        self.check("1", compiles=True)
        [old] = self.scratch.glob("cache*/pucksim/*")
        os.utime(old, (0, time.time() - 31 * 86400))
        self.check("1", compiles=True, CXXFLAGS="-O1")
        self.assertFalse(old.exists())

    def test_mistakes_are_named(self):
        for words, cause in [([], "pucksim run MODEL.cpp"), (["walk"], "no command 'walk'"), (["run"], "comes first"),
                             (["run", "--seed", "1", "a.cpp"], "comes first"), (["run", "a.cpp"], "No such file"),
                             (["run", "."], "not a C++ source"), (["run", "answer.hpp"], "not a C++ source")]:
            printed, message, status = self.call(*words)
            self.assertEqual((printed, status), ("", 2))
            self.assertIn(cause, message)
        self.assertIn("set CXX", self.call("run", "my model.cpp", CXX="no-such-compiler")[1])
        self.assertIn("Set XDG_CACHE_HOME", self.call("run", "my model.cpp", XDG_CACHE_HOME=os.devnull)[1])
