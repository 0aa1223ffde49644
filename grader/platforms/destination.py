"""Where a file of keys or marks may be written."""

from collections.abc import Iterable
from pathlib import Path

from grader.errors import InputError
from grader.store.layout import check_not_handed_out
from grader.store.record import Record


def check_destination(
    record: Record, out: Path, is_folder: bool = False, inputs: Iterable[Path | None] = ()
) -> None:
    place, folder = out.resolve(), record.folder.resolve()
    if place in [path.resolve() for path in (*inputs, record.quiz_file) if path]:
        raise InputError("This is one of the inputs. Give --out another name.", out)
    check_not_handed_out(out)
    if place in (folder, record.db.path.resolve()):
        raise InputError("The issued quiz is stored here. Give --out another place.", out)
    if out.exists() and out.is_dir() != is_folder:
        raise InputError(f"Give --out the name of a {'folder' if is_folder else 'file'}.", out)
