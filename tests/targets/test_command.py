import sys
from pathlib import Path

import numpy as np
import psutil
import soundfile

import earbench

PROGRAM = """
import subprocess, sys, time, wave
from pathlib import Path

path = Path(sys.argv[1].removeprefix("--in="))
if path.stem == "hang":
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
    Path("child.pid").write_text(str(child.pid))
    time.sleep(99)
if path.stem == "fail":
    sys.exit("no licence")
while path.stem == "flood":
    print("x" * 9999)
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(5)"])  # a helper left behind
with wave.open(str(path)) as clip:
    sys.stdout.buffer.write(f"打开空调 {clip.getframerate()}\\r\\n{path.name}\\n".encode("gbk"))
"""


def test_a_program_is_given_a_file_and_its_faults_are_contained(write):
    names = ["a b;$(x)'", "hang", "fail", "flood"]
    for name in names:
        soundfile.write(f"{name}.flac", np.zeros(800), 8_000)
    cases = write("cases.csv", "audio,ref\n" + "".join(f"{name}.flac,x\n" for name in names))
    target = f'command:"{sys.executable}" "{write("my engine.py", PROGRAM)}" --in={{audio}}'
    run = earbench.run(cases, target, "run", timeout_s=4)
    assert earbench.score(run).details["hyp"][0] == "打开空调 16000 a_b___x__.wav"
    assert [(fault["ending"], fault["detail"]) for fault in run.faults] == [
        ("timeout", "no answer within 4 s"),
        ("disconnected", "exit status 1: no licence"),
        ("disconnected", "it printed more than the limit of 4 MB"),
    ]
    child = int(Path("child.pid").read_text(encoding="utf-8"))
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE
