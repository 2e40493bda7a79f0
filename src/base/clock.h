/* Monotonic time, in seconds. */
#pragma once

double clock_now(void);
double clock_ms_since(double start);

/* The processor time that this thread has used. */
double clock_thread_seconds(void);

void clock_sleep(double seconds);
