#include <stdio.h>

#include "app/options.h"

static void print_options(Command command) {
    for (const Option *option = option_table; option->name; option++) {
        if (!option_suits(option, command)) continue;
        char letter[] = {'-', option->letter, ',', '\0'}, form[NAME_SIZE];
        snprintf(form, sizeof form, "--%s %s", option->name, option->value_name ? option->value_name : "");
        printf("  %3s %-21s %s\n", option->letter ? letter : "", form, option->help);
    }
}

void help_print(const Options *options) {
    const CommandInfo *command = &commands[options->command];
    if (options->names_command) {
        printf("Usage: vaolab %s %s\n%s.\n\nOptions:\n", command->name, command->arguments, command->help);
        print_options(options->command);
        return;
    }
    printf("Usage: vaolab [COMMAND] FILE [OPTION...]\n"
           "A live lab for vertex data. FILE is a Lua scene or a model; the command is run unless you name another.\n\n"
           "Commands:\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++) printf("  %-8s %s\n", commands[i].name, commands[i].help);
    printf("\nOptions of run (`vaolab COMMAND --help` lists another's):\n");
    print_options(COMMAND_RUN);
    printf("\nExit status: 0 fine, 1 the scene or file is wrong, 2 the command line is wrong, 3 no usable GL.\n");
}
