"""Other layers reach the kernel only through its three faces, and the system only through the platform layer."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MACHINERY = re.compile(
    r"\b(Scheduler|scheduler_of|scheduler_|current_scheduler|Record|record_|RareState|DelayList|ConditionWait|Mode::"
    r"|Event::|detail::running)\b|kernel/detail/(scheduler|alone|record|event|\w+_events|radix_heap|reads|delay_list)\."
    r"|internals\.hpp")
SYSTEM = re.compile(
    r"#include <(sys/.*|linux/.*|unistd\.h|fcntl\.h|sched\.h|poll\.h|spawn\.h|dlfcn\.h|link\.h|elf\.h|cxxabi\.h"
    r"|unwind\.h|csignal|signal\.h|boost/context/.*)>|\basm\b|__x86_64__|__aarch64__|\"/proc/")


def uses_outside(layer, pattern):
    found = []
    for base in (ROOT / "include/pucksim", ROOT / "src"):
        for path in sorted(base.rglob("*.[ch]pp")):
            if path.relative_to(base).parts[0] != layer:
                code = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
                found += [f"{path.relative_to(ROOT)}: {use.group()}" for use in pattern.finditer(code)]
    return found


class Faces(unittest.TestCase):
    maxDiff = None

    def test_the_scheduler_is_private_to_the_kernel(self):
        self.assertEqual(uses_outside("kernel", MACHINERY), [])
        self.assertTrue(uses_outside("model", MACHINERY), "the pattern finds nothing even in the kernel")

    def test_only_the_platform_layer_knows_the_system(self):
        self.assertEqual(uses_outside("platform", SYSTEM), [])
        self.assertTrue(uses_outside("kernel", SYSTEM), "the pattern finds nothing even in the platform layer")
