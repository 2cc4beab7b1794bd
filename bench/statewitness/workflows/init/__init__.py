"""Creating a small working project for the user to adapt."""

from pathlib import Path

from statewitness.workflows.init.files import NewProject, write_new

_PROJECT = Path(__file__).with_name("project")


def init(
    folder: str | Path,
    *,
    start: str | None = None,
    database: str | None = None,
    openapi: str | Path | None = None,
    mcp: str | None = None,
    unconfined: bool = False,
) -> list[Path]:
    """Make a project in a folder, which may hold other files; return the new ones.

    With `start`, `database`, and `openapi` or `mcp`, it is one for your own application.
    """
    return create_project(
        Path(folder), start, database, str(openapi) if openapi else None, mcp, unconfined
    ).files


def create_project(
    folder: Path,
    start: str | None,
    database: str | None,
    openapi: str | None,
    mcp: str | None,
    unconfined: bool,
) -> NewProject:
    if unconfined or any(each is not None for each in (start, database, openapi, mcp)):
        from statewitness.workflows.init.backend.launch import Launch  # slow to import
        from statewitness.workflows.init.backend.project import create_backend_project

        return create_backend_project(folder, Launch.of(start, database, openapi, mcp, unconfined))
    sources = (path for path in sorted(_PROJECT.rglob("*.*")) if "__pycache__" not in path.parts)
    files = write_new({folder / path.relative_to(_PROJECT): path.read_text("utf-8") for path in sources})
    return NewProject(files, f"In {folder}, try: statewitness run scenarios")
