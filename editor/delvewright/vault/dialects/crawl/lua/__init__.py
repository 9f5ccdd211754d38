"""Runs the Lua of Crawl's maps.

A map's Lua and directives become one chunk (`chunks`), which runs in a sandbox (`sandbox/`) in a
process that can be killed (`worker`, `process`). It rolls no square: it leaves a trace of the
directives and calls that it reached (`trace`), and those become a script like any other.
"""
