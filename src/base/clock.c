#include "base/clock.h"

#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_now(void) { return seconds_on(CLOCK_MONOTONIC); }

double clock_thread_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

double clock_ms_since(double start) { return (clock_now() - start) * 1000; }

void clock_sleep(double seconds) {
    if (seconds <= 0) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
