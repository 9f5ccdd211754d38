# TEMPORARY
from delvewright.workspace.user_state import recovery_files as recovery_files
