from pathlib import Path
from typing import Annotated

from typer import Argument

from delvewright.analysis.recipe import open_vault_path, problems_of
from delvewright.cli.options import AsJson, DialectName
from delvewright.cli.output import say, say_json, warn
from delvewright.core.errors import InputError, Problem
from delvewright.vault.model import Vault


def list_vaults(
    paths: Annotated[list[Path], Argument(metavar="PATH")],
    dialect: DialectName = None,
    as_json: AsJson = False,
) -> None:
    """List the vaults in files and folders."""
    vaults: list[Vault] = []
    refusals: list[Problem] = []
    for path in paths:
        try:
            library = open_vault_path(path, dialect)
        except InputError as error:
            refusals += error.problems
        else:
            vaults += library.vaults
            warn(problems_of(library))
            if not library.vaults:
                warn([Problem("holds no vault", path)])
    if refusals:
        raise InputError(*refusals)
    if as_json:
        say_json({"vaults": [_describe(vault) for vault in vaults]})
        return
    widest = min(40, max((len(vault.name) for vault in vaults), default=0))
    for vault in vaults:
        size = f"{vault.width}x{vault.height}" if vault.height else "no map"
        place = f"{vault.source.path}:{vault.line}"
        say(f"{vault.name:{widest}}  {size:>7}  {vault.dialect:8}  {place}")


def _describe(vault: Vault) -> dict[str, object]:
    fields = ("name", "dialect", "variant", "line", "width", "height")
    return {"path": str(vault.source.path)} | {field: getattr(vault, field) for field in fields}
