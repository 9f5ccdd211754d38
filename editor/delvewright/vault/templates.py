# TEMPORARY
from delvewright.vault.editing import new_file as new_file
from delvewright.vault.editing import new_file_choices as new_file_choices
from delvewright.vault.editing import new_record as new_record
from delvewright.vault.editing import with_new_vault as with_new_vault
