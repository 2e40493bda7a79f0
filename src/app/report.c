#include "app/report.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static FILE *result, *events_file;
static const char *events_path;
static bool events_in_result;
static int write_errno;

static void write_line(FILE *stream, const json_t *event) {
    json_dumpf(event, stream, EVENT_JSON_FLAGS);
    fputc('\n', stream);
    if (fflush(stream) != 0) write_errno = errno;
}

static void hear(json_t *event, void *unused) {
    (void)unused;
    Text line = {0}, clean = {0};
    event_describe(event, &line);
    text_append_clean(&clean, text_string(&line), line.length, true);
    if (clean.length) fprintf(stderr, "%s\n", clean.chars);
    text_free(&line);
    text_free(&clean);
    if (events_in_result) write_line(result, event);
    if (events_file) write_line(events_file, event);
}

static EventListener listener = {.hear = hear};

void report_start(void) { event_listen(&listener); }

static bool fail_to_write(const char *path, int number, Error *error) {
    return FAIL(error, "file-write", "cannot write to %s%s%s.", path, number ? ": " : "",
                number ? strerror(number) : "");
}

FILE *report_open(const Options *options, Error *error) {
    events_path = option_text(options, "events");
    bool to_output = events_path && string_equal(events_path, "-"), json = option_flag(options, "json");
    if (events_path && !to_output && !(events_file = fopen(events_path, "we"))) {
        fail_to_write(events_path, errno, error);
        return NULL;
    }
    if (!to_output && !json) return stdout;
    result = fdopen(dup(STDOUT_FILENO), "w");
    if (!result) fail_to_write("standard output", errno, error);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    events_in_result = result && (to_output || options->command == COMMAND_CHECK);
    return result;
}

static bool check_stream(FILE *stream, const char *name, Error *error) {
    if (stream && fflush(stream) != 0) write_errno = errno;
    return !stream || !ferror(stream) || fail_to_write(name, write_errno, error);
}

bool report_check(Error *error) {
    return check_stream(result ? result : stdout, "standard output", error) &&
           check_stream(events_file, events_path, error);
}

int report_failure(const Error *error) {
    event_error(error);
    return string_equal(error->code, "usage")   ? EXIT_USAGE
           : string_equal(error->code, "no-gl") ? EXIT_NO_GL
                                                : EXIT_WRONG_INPUT;
}

void report_stop(void) {
    event_unlisten(&listener);
    if (events_file) fclose(events_file);
    if (result) fclose(result);
}
