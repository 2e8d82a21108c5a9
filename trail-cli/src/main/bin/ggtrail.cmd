@echo off
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"

set FEATURE=0
for /f "tokens=3 delims=.-+ " %%v in ('call "%JAVA%" -version 2^>^&1 ^| findstr /c:" version "') do set "FEATURE=%%v"
set FEATURE=%FEATURE:"=%
if %FEATURE% LSS 17 (
  echo ggtrail: needs Java 17 or newer; install it, or set JAVA_HOME 1>&2
  exit /b 2
)

set "FLAGS=-XX:+UseSerialGC -Xmn24m -XX:-UsePerfData"
if %FEATURE% GEQ 23 set "FLAGS=%FLAGS% --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
set "JARS=%~dp0..\lib\*"
if defined GGTRAIL_CLASSPATH set "JARS=%JARS%;%GGTRAIL_CLASSPATH%"
"%JAVA%" %FLAGS% %GGTRAIL_OPTS% -cp "%JARS%" io.ggtrail.cli.Main %*
exit /b %ERRORLEVEL%
