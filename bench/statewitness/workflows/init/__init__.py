"""Creating a small working project for the user to adapt."""

from pathlib import Path

from statewitness_sandbox.errors import BadInput

_PROJECT = Path(__file__).with_name("project")


def init(folder: str | Path) -> list[Path]:
    """Copy the project into a folder, which may hold other files; return the new ones."""
    sources = (path for path in sorted(_PROJECT.rglob("*.*")) if "__pycache__" not in path.parts)
    copies = {Path(folder, path.relative_to(_PROJECT)): path for path in sources}
    for copy in copies:
        if copy.exists() or copy.is_symlink():
            raise BadInput(f"{copy} already exists, and init never overwrites. Use another folder.")
        for parent in (parent for parent in copy.parents if parent.is_file()):
            raise BadInput(f"{parent} is a file, where init needs a folder. Use another folder.")
    try:
        for copy, source in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("xb") as file:
                file.write(source.read_bytes())
    except OSError as error:
        raise BadInput(f"{error.filename} cannot be written: {error.strerror}.") from None
    return list(copies)
