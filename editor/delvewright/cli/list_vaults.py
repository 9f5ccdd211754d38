from delvewright.analysis.input_files import open_vault_path, problems_of
from delvewright.cli import options, output
from delvewright.core.errors import InputError, Problem
from delvewright.vault.model import Vault

_FIELDS = ("name", "dialect", "variant", "line", "width", "height")


def list_vaults(
    paths: options.Paths, dialect: options.DialectName = None, as_json: options.AsJson = False
) -> None:
    """List the vaults in files and folders."""
    vaults: list[Vault] = []
    errors: list[Problem] = []
    for path in paths:
        try:
            library = open_vault_path(path, dialect)
        except InputError as error:
            errors += error.problems
            continue
        vaults += library.vaults
        output.warn(problems_of(library))
        if not library.vaults:
            output.warn([Problem("holds no vault", path)])
    if errors:
        raise InputError(*errors)
    if as_json:
        listed = [{"path": str(each.source.path), **output.pick(each, *_FIELDS)} for each in vaults]
        output.print_json({"vaults": listed})
        return
    widest = min(40, max((len(vault.name) for vault in vaults), default=0))
    for vault in vaults:
        size = f"{vault.width}x{vault.height}" if vault.height else "no map"
        location = f"{vault.source.path}:{vault.line}"
        output.print_line(f"{vault.name:{widest}}  {size:>7}  {vault.dialect:8}  {location}")
