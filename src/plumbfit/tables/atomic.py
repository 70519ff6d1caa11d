"""Writing a file so that its name never holds half of it, and never replaces an input."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plumbfit.findings import InputError
from plumbfit.findings.wording import printable
from plumbfit.tables.sources.content import expanded
from plumbfit.tables.sources.files import files_of

Writer = Callable[[BinaryIO], object]


def refuse_overwrite(output: str | os.PathLike[str], inputs: Iterable[object]) -> None:
    """Fail before any work is done if `output` cannot be written, or is an input under any name.

    Inputs that are not paths, such as frames and None, are passed over.
    """
    path = expanded(output)
    with _explained(path):
        if str(output) == "-":
            raise _cannot_write(path, "this output cannot go to standard output. Give the name of a file")
        if path.is_dir():
            raise _cannot_write(path, "it is a folder. Give the name of a file")
        if not path.parent.is_dir():
            raise _cannot_write(path, f"there is no folder {printable(str(path.parent))}")
        if path.is_file() and any(_is_same_file(path, source) for source in inputs):
            raise _cannot_write(path, "it is also an input, which would be lost. Choose another name")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise _cannot_write(path, "permission denied")


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    with _explained(Path(path)), _opened(expanded(path)) as file:
        yield file


def write_together(writers: Mapping[Path, Writer]) -> None:
    """No file takes its name until all are on the disk."""
    with ExitStack() as drafts:
        for path, write in writers.items():
            file = drafts.enter_context(atomic_write(path))
            write(file)
            _settle(file)


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    with _explained(Path("standard output")):
        sys.stdout.flush()
        buffer = sys.stdout.buffer
        if isinstance(getattr(buffer, "raw", None), io.FileIO):
            # What cannot be written would stay in Python's own buffer, and fail again at exit.
            with os.fdopen(os.dup(buffer.fileno()), "wb") as file:
                yield file
        else:
            yield buffer
            buffer.flush()


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if path == Path("/dev/stdout"):
        # Opening it by name would truncate or replace the file that the shell redirected it to.
        sys.stdout.flush()
        return os.fdopen(os.dup(1), "wb")
    if path.exists() and not path.is_file():
        return path.open("wb")  # A device or a pipe can be written to, but not replaced.
    return _replacing(Path(os.path.realpath(path)))


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".plumbfit-{os.urandom(8).hex()}.tmp")
    try:
        with _drafting(draft) as file:
            with suppress(FileNotFoundError):
                os.chmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))  # noqa: PTH101
            yield file
            _settle(file)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _drafting(draft: Path) -> Iterator[BinaryIO]:
    """Where the system allows, a draft has no name until it is whole, so even a kill leaves nothing behind.

    Unlike those of `tempfile`, it takes its mode from the umask, and can be given a name.
    """
    with ExitStack() as opened:
        try:
            descriptors = os.open("/proc/self/fd", os.O_RDONLY)
            opened.callback(os.close, descriptors)
            unnamed = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
        except (AttributeError, OSError):
            unnamed = None
        yield opened.enter_context(draft.open("xb") if unnamed is None else os.fdopen(unnamed, "wb"))
        if unnamed is not None:
            os.link(str(unnamed), draft, src_dir_fd=descriptors)


def _settle(file: BinaryIO) -> None:
    file.flush()
    if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        os.fsync(file.fileno())


def _is_same_file(path: Path, source: object) -> bool:
    source = getattr(source, "name", None) if isinstance(source, io.IOBase) else source
    if not isinstance(source, str | os.PathLike):
        return False
    try:
        names, _ = files_of(os.fsdecode(source))
        files = (os.fstat(0) if file == "-" else expanded(file).stat() for file in names)
        return any(os.path.samestat(path.stat(), file) for file in files)
    except (OSError, InputError):
        return False  # An input that cannot be opened is reported by its reader.


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # A reader such as `head` has seen enough, which is no fault of the input.
    except OSError as error:
        raise _cannot_write(path, str(error.strerror or error).lower()) from error


def _cannot_write(path: Path, reason: str) -> InputError:
    return InputError(f"Cannot write {printable(str(path))}: {reason}.")
