"""Installs and runs one engine, and ends it when standard input closes.

The program that started this script holds the other end of that socket, so the system closes it
however the program ends. Arguments: `sail` or `spark`, a scratch folder to remove afterwards, and
Spark's Maven packages. Lines that start with `colure:` are for that program.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NoReturn

ENGINE: str = sys.argv[1]
SCRATCH: Path = Path(sys.argv[2])
MAVEN_PACKAGES: list[str] = sys.argv[3:]
CACHE: Path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "colure"
# Each release of Delta Lake is built for one release of Spark.
DELTA: dict[str, str] = {
    "3.5": "io.delta:delta-spark_{scala}:3.3.3",
    "4.0": "io.delta:delta-spark_4.0_{scala}:4.4.1",
    "4.1": "io.delta:delta-spark_4.1_{scala}:4.4.1",
    "4.2": "io.delta:delta-spark_4.2_{scala}:4.4.1",
}
# Sail needs PySpark's client, from which it takes the Spark version that it reports.
PACKAGES: list[str] = {
    "sail": ["pysail==0.7.2", "pyspark-client==4.2.0"],
    "spark": ["pyspark==4.2.1"],
}[ENGINE]

running: list[subprocess.Popen[bytes]] = []
starting_or_ending = threading.Lock()


def end(reason: str = "") -> NoReturn:
    starting_or_ending.acquire()
    for process in running:
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    shutil.rmtree(SCRATCH, ignore_errors=True)
    with contextlib.suppress(OSError):
        os.write(1, f"\ncolure:end {reason}\n".encode())
    os._exit(0)


def run(what: str, *command: str | Path, shares_input: bool = False) -> None:
    with starting_or_ending:
        stdin = None if shares_input else subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=stdin, start_new_session=True)
        running[:] = [process]
        (SCRATCH / "pid").write_text(str(process.pid))
    status = process.wait()
    if status != 0:
        end(f"{what} ended with " + (f"signal {-status}" if status < 0 else f"status {status}"))


def finds_its_package(python: Path) -> bool:
    """Whether the install still works. It links to the system's Python, which may have changed."""
    search = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
    command = [str(python), "-I", "-c", search, PACKAGES[0].split("==")[0]]
    return python.exists() and subprocess.call(command, stdin=subprocess.DEVNULL) == 0


def installed() -> Path:
    variable = f"COLURE_{ENGINE.upper()}_HOME"
    if os.environ.get(variable):
        home = Path(os.environ[variable]).absolute()
        if not (home / "bin" / ("python" if ENGINE == "sail" else "spark-submit")).exists():
            end(f"{variable} names {home}, which holds no install of it")
        return home
    if sys.version_info < (3, 10):
        end(f"it needs Python 3.10 or later, and python3 is {sys.version.split()[0]}")
    home = CACHE / PACKAGES[0].replace("==", "-")
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{ENGINE}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        python = home / "bin" / "python"
        if not ((home / "complete").exists() and finds_its_package(python)):
            print(f"colure:note installing {' and '.join(PACKAGES)} into {home} (once)", flush=True)
            run("Python's venv", sys.executable, "-I", "-m", "venv", "--clear", home)
            run("pip", python, "-I", "-m", "pip", "install", "--disable-pip-version-check", *PACKAGES)
            (home / "complete").touch()
    return home


def sail() -> list[str | Path]:
    python = installed() / "bin" / "python"
    # Keep the session from timing out while its program is idle.
    os.environ.setdefault("SAIL_SPARK__SESSION_TIMEOUT_SECS", str(365 * 24 * 3600))
    os.environ.setdefault("RUST_LOG", "warn")
    os.environ.setdefault("SAIL_EXECUTION__CHECKPOINT__PATH", (SCRATCH / "checkpoints").as_uri())
    return [python, "-I", SCRATCH / "sail.py", SCRATCH]


def spark_arguments(home: Path) -> list[str | Path]:
    core = next(home.glob("jars/spark-core_*.jar"), None) or end(f"{home} holds no Spark jars")
    scala, version = core.stem.removeprefix("spark-core_").split("-", 1)
    release = ".".join(version.split(".")[:2])
    if "delta" in MAVEN_PACKAGES and release not in DELTA:
        end(f"Colure knows no Delta Lake for Spark {version}; name one with the builder's `package`")
    packages = [DELTA[release].format(scala=scala) if name == "delta" else name for name in MAVEN_PACKAGES]
    packages = [name.replace("{scala}", scala).replace("{spark}", version) for name in packages]
    server: list[str | Path] = ["org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    if release.startswith("3."):
        if not any(home.glob("jars/spark-connect_*.jar")):
            packages.append(f"org.apache.spark:spark-connect_{scala}:{version}")
        compiler = "org.codehaus.janino.SimpleCompiler"
        server = [compiler, "spark-internal", SCRATCH / "PrivateServer.java", "PrivateServer"]
    options = ["--packages", ",".join(packages)] if packages else []
    return [*options, "--class", *server]


def spark() -> list[str | Path]:
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which(f"{java_home}/bin/java" if java_home else "java"):
        place = f"in JAVA_HOME ({java_home})" if java_home else "on PATH"
        end(f"it needs Java 17 or later, and there is no `java` {place}")
    home = installed()
    home = next(home.glob("lib/python*/site-packages/pyspark"), home)
    os.environ.update(SPARK_HOME=str(home), SPARK_CONF_DIR=str(SCRATCH), SPARK_LOCAL_IP="127.0.0.1")
    return [home / "bin" / "spark-submit", *spark_arguments(home)]


def take_turn_to_download() -> None:
    """Holds a lock until Spark listens, since two downloads at once can damage Ivy's cache."""
    CACHE.mkdir(parents=True, exist_ok=True)
    lock = open(CACHE / "packages.lock", "w")
    fcntl.flock(lock, fcntl.LOCK_EX)

    def release() -> None:
        while not (SCRATCH / "listening").exists():
            time.sleep(0.1)
        lock.close()

    threading.Thread(target=release).start()


def serve() -> None:
    try:
        command = sail() if ENGINE == "sail" else spark()
        if "--packages" in command:
            take_turn_to_download()
        # Put the engine's spill files in the scratch folder, so that they are removed with it.
        os.environ["TMPDIR"] = str(SCRATCH)
        print("colure:launch", flush=True)
        run("its process", *command, shares_input=ENGINE == "sail")
        end("its process ended")
    except Exception as error:
        end(str(error))


# Leave the terminal's process group, so that Ctrl-C reaches only the program, which may want to
# finish its query.
os.setsid()
# Call `end` on a new thread. The main thread may already be inside it, and would deadlock.
signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=end, args=["it was terminated"]).start())
threading.Thread(target=serve).start()
# The read fails with a reset if the program closes the socket before it has received all of Sail's
# connections.
with contextlib.suppress(OSError):
    os.read(0, 1)
end("its session was closed")
