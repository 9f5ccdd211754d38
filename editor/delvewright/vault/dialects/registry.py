# TEMPORARY
from delvewright.vault.dialects.base import DIALECTS as DIALECTS
from delvewright.vault.dialects.base import detect as detect
from delvewright.vault.dialects.base import dialect_for_output as dialect_for_output
from delvewright.vault.dialects.base import find_dialect as find_dialect
from delvewright.vault.dialects.base import has_vault_header as has_vault_header
from delvewright.vault.dialects.base import is_certainly_vaults as is_certainly_vaults
from delvewright.vault.dialects.base import register_dialect as register_dialect
from delvewright.vault.dialects.base import rows_of_record as rows_of_record
from delvewright.vault.dialects.base import vault_suffixes as vault_suffixes
from delvewright.vault.dialects.base import writable_dialects as writable_dialects
