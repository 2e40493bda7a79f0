/* Stops a script that runs too long. A count hook would slow every loop, so a timer sets one only when time is up. */
#pragma once

#include <lua.h>

/* 0 seconds is no limit. With a NULL `lua`, only what watchdog_call runs is watched. */
void watchdog_start(lua_State *lua, double seconds);
void watchdog_stop(void);

/* The coroutine that is running, or NULL. */
lua_State *watchdog_thread(void);

/* lua_pcall on `caller`, for a function that does its work in `thread`. */
int watchdog_call(lua_State *caller, lua_State *thread, int arguments, int results, int handler);

/* Between these two, time does not count. */
void watchdog_pause(void);
void watchdog_resume(void);

/* Wraps the library functions through which a script could get away from the hook. */
void watchdog_open(lua_State *lua);
