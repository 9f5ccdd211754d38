# TEMPORARY
from delvewright.workspace.user_state import recent_files as recent_files
from delvewright.workspace.user_state import remember as remember
