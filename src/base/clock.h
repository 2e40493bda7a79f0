/* Monotonic time, in seconds. */
#pragma once

double clock_now(void);
double clock_ms_since(double start);
void clock_sleep(double seconds);
