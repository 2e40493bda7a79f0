#include <malloc.h>
#include <signal.h>

#include "app/commands.h"
#include "app/report.h"

/* info, compare, fit, export and new are written in Lua. */
static bool command_in_lua(Session *session, Error *error) {
    char module[NAME_SIZE];
    snprintf(module, sizeof module, "vaolab.commands.%s", commands[session->options->command].name);
    session->script = script_open(&session->host, error);
    return session->script && script_run_module(session->script, module, error);
}

static int run(const Options *options) {
    static bool (*const in_c[])(Session *, Error *) = {command_run, command_render, command_check, command_bench};
    Error error;
    FILE *output = report_open(options, &error);
    if (!output) return report_failure(&error);
    Session session;
    session_start(&session, options, output);
    bool fine = (options->command < COUNT_OF(in_c) ? in_c[options->command] : command_in_lua)(&session, &error);
    int status = !fine ? report_failure(&error) : session.script ? session.script->exit_status : EXIT_WRONG_INPUT;
    session_close(&session);
    return status;
}

int main(int count, char **arguments) {
#ifdef __GLIBC__
    /* llvmpipe frees and takes back large blocks at every draw, and giving them to the system costs half a frame. */
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
    /* A closed pipe or a file-size limit is an error like any other. Ctrl-C keeps its default, so it always works. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGINT, SIG_DFL);
    report_start();
    Options options;
    Error error;
    int status = EXIT_FINE;
    if (!options_parse(&options, count, arguments, &error)) {
        if (count > 1) report_failure(&error);
        else help_print(&options);
        status = EXIT_USAGE;
    } else if (option_flag(&options, "help")) {
        help_print(&options);
    } else if (option_flag(&options, "version")) {
        puts("vaolab " VAOLAB_VERSION);
    } else {
        status = run(&options);
    }
    if (status == EXIT_FINE && !report_check(&error)) status = report_failure(&error);
    report_stop();
    json_decref(options.values);
    return status;
}
