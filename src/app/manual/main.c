/* Fills the templates of the man page and the bash completion from the tables of commands and options. */
#include <string.h>

#include "app/options.h"
#include "base/file.h"

/* A bare hyphen would be typeset as one that a shell does not take. */
static void append_roff(Text *out, const char *text) {
    for (; *text; text++) text_printf(out, *text == '-' ? "\\%c" : "%c", *text);
}

static void write_man_commands(Text *out) {
    for (const CommandInfo *command = commands; command < commands + COMMAND_COUNT; command++) {
        text_printf(out, ".TP\n\\fBvaolab %s\\fR ", command->name);
        append_roff(out, command->arguments);
        text_printf(out, "\n");
        append_roff(out, command->help);
        text_printf(out, ".\n");
    }
}

static void write_man_options(Text *out) {
    for (const Option *option = option_table; option->name; option++) {
        text_printf(out, ".TP\n");
        if (option->letter) text_printf(out, "\\fB\\-%c\\fR, ", option->letter);
        text_printf(out, "\\fB\\-\\-");
        append_roff(out, option->name);
        text_printf(out, "\\fR \\fI%s\\fR\n", option->value_name ? option->value_name : "");
        append_roff(out, option->help);
        const char *separator = ".\n.br\nFor ";
        for (Command command = 0; command < COMMAND_COUNT; command++)
            if (option_suits(option, command))
                text_printf(out, "%s%s", separator, commands[command].name), separator = ", ";
        text_printf(out, ".\n");
    }
}

static void write_completion_table(Text *out) {
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        text_printf(out, "        [%s]='", commands[command].name);
        for (const Option *option = option_table; option->name; option++)
            if (option_suits(option, command)) text_printf(out, " --%s", option->name);
        text_printf(out, "'\n");
    }
}

static void write_completion_values(Text *out) {
    for (const Option *option = option_table; option->name; option++) {
        if (option->kind == OPTION_FLAG) continue;
        text_printf(out, "        [--%s]='%s'\n", option->name, option->value_name);
        if (option->letter) text_printf(out, "        [-%c]='%s'\n", option->letter, option->value_name);
    }
}

static void write_version(Text *out) { text_printf(out, VAOLAB_VERSION); }

static void fill(const char *template, Text *out) {
    static const struct {
        const char *mark;
        void (*write)(Text *out);
    } parts[] = {{"@VERSION@", write_version},
                 {"@COMMANDS@\n", write_man_commands},
                 {"@OPTIONS@\n", write_man_options},
                 {"@OPTIONS_BY_COMMAND@\n", write_completion_table},
                 {"@VALUES_BY_OPTION@\n", write_completion_values}};
    while (*template) {
        size_t part = 0;
        while (part < COUNT_OF(parts) && !string_starts_with(template, parts[part].mark)) part++;
        if (part == COUNT_OF(parts)) text_append(out, template ++, 1);
        else parts[part].write(out), template += strlen(parts[part].mark);
    }
}

int main(int count, char **arguments) {
    Error error = {.message = "usage: vaolab-manual TEMPLATE OUTPUT"};
    Text text = {0};
    char *template = count == 3 ? file_read_text(arguments[1], NULL, &(size_t){0}, &error) : NULL;
    if (template) fill(template, &text);
    bool written = template && text_check(&text, &error) && file_write(arguments[2], text.chars, text.length, &error);
    if (!written) fprintf(stderr, "%s\n", error.message);
    memory_free(template);
    text_free(&text);
    return !written;
}
