"""suspended_stacks.py PROGRAM EMULATOR...: gdb shows the frames of a suspended puck of suspended.cpp."""
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "src/debug/gdb/pucksim_gdb.py"


def main(program: str, emulator: str, *options: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder, "socket")
        with subprocess.Popen([emulator, "-g", socket, *options, program]) as emulated:
            while not socket.exists() and emulated.poll() is None:
                time.sleep(0.01)
            # The emulator does not tell gdb where thread-local variables are.
            commands = [f"set sysroot {options[-1]}", f"target remote {socket}", f"source {SCRIPT}", "break look_here",
                        "continue", "set $simulation = &sim", "puck 1", "puck 1 frame 2 print marker"]
            printed = subprocess.run(["gdb-multiarch", "-nx", "-batch", *(f"-ex={line}" for line in commands), program],
                                     stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout
            emulated.kill()
    depths = re.findall(r"^#\d .*sleep_deeply \(depth=(\d)\)", printed, re.M)
    return None if depths == ["0", "1", "2"] and "$1 = 102\n" in printed else printed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
