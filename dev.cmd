@echo off
rem Finds a Python for tools\dev.py, which does the work. dev is the same for other systems.
setlocal
set "python="
for %%p in ("%~dp0.venv\Scripts\python.exe" python py python3) do call :try %%p
if defined python goto run
echo dev: Python 3.11 or later is needed, and none is on PATH. 1>&2
exit /b 1

:try
if defined python exit /b
%1 -S -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if %errorlevel% == 0 set python=%1
exit /b

:run
%python% "%~dp0tools\dev.py" %*
exit /b %errorlevel%
