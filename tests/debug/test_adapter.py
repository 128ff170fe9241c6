"""Runs adapter.js, whose client is Microsoft's, and checks the extension's package."""
import json
import subprocess
import unittest
import zipfile
from pathlib import Path

from programs import BUILD

CLIENT = "@vscode/debugadapter-testsupport"


class Adapter(unittest.TestCase):
    def run_tool(self, *words):
        done = subprocess.run(words, capture_output=True, text=True, timeout=600, check=False)
        if "with AMX" in done.stderr:
            self.skipTest("this processor needs gdb 14")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_session_in_an_editor(self):
        modules = BUILD / "tests/npm/node_modules"
        if not (modules / CLIENT / "package.json").exists():
            self.run_tool("npm", "install", "--prefix", modules.parent, "--no-save", "--no-package-lock", "--no-audit",
                          "--ignore-scripts", CLIENT + "@1.68.0")
        self.run_tool("env", f"NODE_PATH={modules}", "node", Path(__file__).with_name("adapter.js"))

    def test_the_extension_knows_where_the_command_is(self):
        with zipfile.ZipFile(BUILD / "pucksim.vsix") as package:
            manifest = json.loads(package.read("extension/package.json"))
            self.assertIn("extension/" + manifest["main"], package.namelist())
            self.assertIn(str(BUILD / "bin"), json.loads(package.read("extension/places.json"))["folders"])
        version = subprocess.check_output([BUILD / "bin/pucksim", "--version"], text=True)
        self.assertEqual(version, f"pucksim {manifest['version']}\n")
