# TEMPORARY
from delvewright.core.constants.file import completions as completions
from delvewright.core.constants.file import nudged as nudged
from delvewright.core.constants.file import value_on as value_on
from delvewright.core.constants.file import value_span as value_span
from delvewright.core.constants.file import with_value as with_value
from delvewright.core.constants.file import with_values as with_values
