import os
from pathlib import Path

import pytest

from plumbfit.findings import InputError
from plumbfit.tables import atomic_write, refuse_overwrite


@pytest.fixture(autouse=True, params=["unnamed drafts", "named drafts"])
def _system(request, monkeypatch):
    if request.param == "named drafts":
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)  # As on a system that ignores the flag.


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    return tmp_path / "old"


def write(path, error=None):
    with atomic_write(path) as file:
        file.write(b"new")
        if error:
            raise error


def test_a_failure_leaves_no_trace(old):
    with pytest.raises(KeyboardInterrupt):
        write(old, KeyboardInterrupt())
    with pytest.raises(InputError, match="no space left"):
        write(old, OSError(28, "No space left on device"))
    assert (old.read_bytes(), list(old.parent.iterdir())) == (b"old", [old])


def test_links_are_followed_and_modes_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write(link)
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o640)


def test_a_new_file_honours_the_umask(tmp_path):
    before = os.umask(0o027)
    try:
        write(tmp_path / "new")
    finally:
        os.umask(before)
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o640


def test_devices(capfd):
    write(Path(os.devnull))
    write(Path("/dev/stdout"))
    assert capfd.readouterr().out == "new"


def test_an_input_is_refused_by_any_name(old):
    old.with_name("soft").symlink_to(old)
    old.with_name("hard").hardlink_to(old)
    for name in ("old", "soft", "hard"):
        with pytest.raises(InputError, match="also an input"):
            refuse_overwrite(old.with_name(name), [None, str(old)])
    refuse_overwrite(old, [old.with_name("absent"), "-", {"a": [1]}])


def test_a_folder_and_a_missing_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        refuse_overwrite(tmp_path, [])
    with pytest.raises(InputError, match="no folder"):
        refuse_overwrite(tmp_path / "absent" / "out.csv", [])
