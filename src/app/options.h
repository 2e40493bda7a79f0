/* The command line: one table of commands and one of options, which parsing, help and completion all read. */
#pragma once

#include "base/event.h"

typedef enum {
    COMMAND_RUN,
    COMMAND_RENDER,
    COMMAND_CHECK,
    COMMAND_BENCH,
    COMMAND_INFO,
    COMMAND_COMPARE,
    COMMAND_FIT,
    COMMAND_EXPORT,
    COMMAND_NEW,
    COMMAND_COUNT,
} Command;

enum { EXIT_FINE, EXIT_WRONG_INPUT, EXIT_USAGE, EXIT_NO_GL };

typedef struct {
    const char *name, *arguments, *help;
} CommandInfo;

typedef enum { OPTION_FLAG, OPTION_TEXT, OPTION_LIST, OPTION_NUMBER, OPTION_WHOLE, OPTION_SIZE } OptionKind;

typedef struct {
    const char *name;
    char letter; /* or 0 */
    OptionKind kind;
    const char *value_name;
    unsigned commands, required_by; /* a bit for each Command */
    const char *help;
    double lowest, highest;
} Option;

extern const CommandInfo commands[COMMAND_COUNT];
extern const Option option_table[]; /* ends with a NULL name */

static inline bool option_suits(const Option *option, Command command) { return option->commands >> command & 1; }

typedef struct {
    Command command;
    bool names_command; /* false if `run` was implied */
    /* Each option given, by its name with _ for -; `size` as `width` and `height`; command, file, shaders and args. */
    json_t *values;
} Options;

/* Release `values` even if it fails. With --help or --version it asks for nothing more. */
bool options_parse(Options *options, int count, char **arguments, Error *error);

/* NULL if it was not given. */
const char *option_text(const Options *options, const char *key);
double option_number(const Options *options, const char *key, double fallback);
bool option_flag(const Options *options, const char *key);

/* ---- help.c ---- */

void help_print(const Options *options);
