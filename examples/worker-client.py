"""Builds many kernels with one amdgpu-mc process: python3 worker-client.py FILE.s..."""
import json
import pathlib
import subprocess
import sys

worker = subprocess.Popen(["amdgpu-mc", "--persistent_worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def run(*arguments):
    """Does what `amdgpu-mc ARGUMENTS` would. Returns whether that has succeeded."""
    print(json.dumps({"arguments": arguments}), file=worker.stdin, flush=True)
    response = json.loads(worker.stdout.readline())
    sys.stderr.write(response["output"])
    return response["exitCode"] == 0


built = [run("-filetype=hsaco", "-o", str(pathlib.Path(source).with_suffix(".hsaco")), source) for source in sys.argv[1:]]
worker.stdin.close()
worker.wait()
sys.exit(0 if all(built) else 1)
