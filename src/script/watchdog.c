#include "script/watchdog.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "script/bind.h"

/* Once time is up the timer keeps firing, in case the script has moved to another coroutine. */
enum { REPEAT_NANOSECONDS = 20 * 1000 * 1000, REPEATS_UNTIL_STUCK = 100 };

static lua_State *volatile running;
static volatile sig_atomic_t expired; /* how often the timer has fired */
static timer_t timer;
static bool has_timer;
static struct itimerspec remaining;
static Error verdict; /* with the place where the script was first caught */

static void stop_script(lua_State *lua, lua_Debug *unused) {
    (void)unused;
    if (!expired) {
        lua_sethook(lua, NULL, 0, 0);
        return;
    }
    bind_locate(lua, &verdict);
    /* A coroutine that died in its hook would close its variables with hooks off, so it is only suspended. */
    if (lua_isyieldable(lua)) {
        lua_yield(lua, 0);
        return;
    }
    *bind_error(lua) = verdict;
    bind_raise(lua);
}

/* Lua allows lua_sethook in a signal handler. The hook stays, so it fires again after any pcall. */
static void set_hook(void) {
    lua_State *lua = running;
    if (lua) lua_sethook(lua, stop_script, LUA_MASKCOUNT, 1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

static void on_alarm(int signal_number) {
    static const char stuck[] = "vaolab: the script is out of time, but is in a library call that cannot be stopped, "
                                "such as io.read or a slow pattern. It stops when that returns. Ctrl-C ends vaolab.\n";
    (void)signal_number;
    if (++expired == REPEATS_UNTIL_STUCK) (void)!write(STDERR_FILENO, stuck, sizeof stuck - 1);
    set_hook();
}

static bool create_timer(void) {
    /* Aimed at this thread, since the driver has others. */
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGALRM};
    event._sigev_un._tid = gettid();
    return sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL) == 0 &&
           timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
}

void watchdog_pause(void) {
    if (has_timer) timer_settime(timer, 0, &(struct itimerspec){0}, &remaining);
}

void watchdog_resume(void) {
    if (has_timer) timer_settime(timer, 0, &remaining, NULL);
}

void watchdog_start(lua_State *lua, double seconds) {
    static double described;
    running = lua;
    if (seconds <= 0) return;
    has_timer = has_timer || create_timer();
    if (described != seconds)
        error_set(&verdict, "script-timeout",
                  "the script ran for more than %g s and was stopped here. End the loop, or raise --script-timeout.",
                  seconds);
    described = seconds;
    verdict.file[0] = '\0';
    time_t whole = (time_t)seconds;
    remaining = (struct itimerspec){.it_value = {whole, (long)((seconds - (double)whole) * 1e9) | 1},
                                    .it_interval = {0, REPEAT_NANOSECONDS}};
    watchdog_resume();
}

void watchdog_stop(void) {
    watchdog_pause();
    running = NULL;
    expired = 0;
}

lua_State *watchdog_thread(void) { return running; }

int watchdog_call(lua_State *caller, lua_State *thread, int arguments, int results, int handler) {
    lua_State *outer = running;
    running = thread;
    if (expired) set_hook();
    int status = lua_pcall(caller, arguments, results, handler);
    running = outer;
    if (expired) set_hook();
    return status;
}

/* Calls upvalue 1, which runs `thread`. */
static int follow(lua_State *lua, lua_State *thread) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    return watchdog_call(lua, thread, lua_gettop(lua) - 1, LUA_MULTRET, 0) == LUA_OK ? lua_gettop(lua) : lua_error(lua);
}

static int follow_argument(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTHREAD);
    return follow(lua, lua_tothread(lua, 1));
}

static int follow_wrapped(lua_State *lua) { return follow(lua, lua_tothread(lua, lua_upvalueindex(2))); }

static int wrap(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
    /* The library's function keeps its coroutine as its one upvalue. */
    lua_getupvalue(lua, -1, 1);
    lua_pushcclosure(lua, follow_wrapped, 2);
    return 1;
}

/* Hooks are off while a message handler runs for an error that a hook raised, so it must not run then. */
static int handle_unless_expired(lua_State *lua) { return expired ? 1 : bind_call_original(lua); }

static int guarded_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_expired, 1);
    lua_replace(lua, 2);
    return bind_call_original(lua);
}

/* system() ignores Ctrl-C while its command runs, which would let a loop of commands outlive it. */
static int execute(lua_State *lua) {
    if (bind_call_original(lua) == 3 && string_equal(lua_tostring(lua, 2), "signal") && lua_tointeger(lua, 3) == SIGINT)
        raise(SIGINT);
    return lua_gettop(lua);
}

void watchdog_open(lua_State *lua) {
    bind_wrap(lua, "os", "execute", execute);
    bind_wrap(lua, "coroutine", "resume", follow_argument);
    bind_wrap(lua, "coroutine", "close", follow_argument);
    bind_wrap(lua, "coroutine", "wrap", wrap);
    bind_wrap(lua, "_G", "xpcall", guarded_xpcall);
}
