/* Where events go: to the terminal as a compiler's lines, and as JSON to whatever the command line names. */
#pragma once

#include <stdio.h>

#include "app/options.h"

/* The terminal hears events from here on. */
void report_start(void);

/* Opens what --events and --json ask for, and returns the stream for a command's result. While that carries JSON,
 * what scripts print goes to standard error, so that it cannot break it. NULL on failure. */
FILE *report_open(const Options *options, Error *error);

/* False once something that we wrote has been lost. */
bool report_check(Error *error);

/* Emits the error, and gives the exit status that it stands for. */
int report_failure(const Error *error);

void report_stop(void);
