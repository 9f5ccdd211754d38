# TEMPORARY
from delvewright.vault.lint.rule import Finding as Finding
from delvewright.vault.lint.rule import NewLines as NewLines
from delvewright.vault.lint.rule import Repair as Repair
from delvewright.vault.lint.rule import VaultCheck as VaultCheck
