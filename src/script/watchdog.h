/* Stops a script that runs too long. A count hook would slow every loop, so a timer sets one only when time is up. */
#pragma once

#include <lua.h>

/* 0 seconds is no limit. */
void watchdog_start(lua_State *lua, double seconds);
void watchdog_stop(void);

/* Between these two, time does not count. */
void watchdog_pause(void);
void watchdog_resume(void);

/* Wraps the library functions through which a script could get away from the hook. */
void watchdog_open(lua_State *lua);
