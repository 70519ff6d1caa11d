"""One audited run, which leaves a report however the program ends."""

import atexit
import os
import pickle
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import NoReturn

from plumbfit.audit.report import Report
from plumbfit.audit.tracer.program.launching import launch
from plumbfit.audit.tracer.rules import judge
from plumbfit.audit.tracer.state.trace import Trace


class Session:
    def __init__(self, destination: str) -> None:
        self.trace = Trace()
        self.error: str | None = None
        self._destination = Path(destination)
        self._process = os.getpid()
        self._exit = os._exit

    def report(self) -> None:
        # A forked worker inherits this object, but knows only part of the story.
        if os.getpid() == self._process:
            findings, summary = judge(self.trace)
            self._destination.write_bytes(pickle.dumps(Report(tuple(findings), summary, self.error)))

    def exit_at_once(self, status: int) -> NoReturn:
        self.note_exit(status)
        self.report()
        self._exit(status)

    def note_exit(self, status: object) -> None:
        if status and not self.error:
            self.error = (
                f"It exited with status {status}." if isinstance(status, int) else f"It exited: {status}"
            )


def run(destination: str, program: str, arguments: list[str]) -> None:
    session = Session(destination)
    # The first to be registered runs last: after the program's threads and its own exit handlers.
    atexit.register(session.report)
    os._exit = session.exit_at_once
    try:
        launch(session.trace, program, arguments)
    except SystemExit as request:
        session.note_exit(request.code)
        raise
    except BaseException as error:
        frames = _from_first_own(error.__traceback__, session.trace.files)
        session.error = _described(error, frames, session.trace.files)
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


def _from_first_own(frames: TracebackType | None, files: set[str]) -> TracebackType | None:
    while frames and frames.tb_frame.f_code.co_filename not in files:
        frames = frames.tb_next
    return frames


def _described(error: BaseException, frames: TracebackType | None, files: set[str]) -> str:
    own = [frame for frame in traceback.extract_tb(frames) if frame.filename in files]
    where = f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""
    detail = str(traceback.TracebackException.from_exception(error, limit=0)).strip().partition("\n")[0]
    return f"It raised {type(error).__name__}{where}{': ' if detail else '.'}{detail}"
