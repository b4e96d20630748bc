@echo off
rem The Makefile's main commands for Windows: .\make run, .\make test and .\make app.
setlocal
cd /d "%~dp0"
if not defined PYTHON set "PYTHON=py"
set "BIN=.venv\Scripts"

if "%~1"=="" goto run
if "%~1"=="run" goto run
if "%~1"=="test" goto test
if "%~1"=="app" goto app
echo Use .\make run, .\make test or .\make app.
exit /b 2

:run
call :install app .
if errorlevel 1 exit /b 1
%BIN%\python.exe -m companion serve
exit /b %errorlevel%

:test
call :install dev ".[dev]"
if errorlevel 1 exit /b 1
%BIN%\python.exe -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m "not slow"
exit /b %errorlevel%

:app
"%PYTHON%" -m venv --clear build\app\env
if errorlevel 1 exit /b 1
build\app\env\Scripts\python.exe -m pip install --quiet --prefer-binary ".[app]"
if errorlevel 1 exit /b 1
build\app\env\Scripts\python.exe app\build.py
exit /b %errorlevel%

rem Installs %2 into .venv, unless the stamp named %1 is newer than all that the build reads.
:install
if exist .venv\.app goto check
if exist .venv\.dev goto check
"%PYTHON%" -c "import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and 'pyramid-cards needs Python 3.11 to 3.14')"
if errorlevel 1 exit /b 1
"%PYTHON%" -m venv --clear .venv
if errorlevel 1 exit /b 1
:check
if not exist .venv\.%1 goto build
%BIN%\python.exe -c "import sys; from glob import glob; from os.path import getmtime; read = ['pyproject.toml', 'setup.py', *glob('pyramid_core/**/*.p[yx][xdi]', recursive=True)]; sys.exit(max(map(getmtime, read)) > getmtime('.venv/.%1'))"
if not errorlevel 1 exit /b 0
:build
%BIN%\python.exe -m pip install --quiet --prefer-binary --editable %2
if errorlevel 1 exit /b 1
echo installed> .venv\.%1
exit /b 0
