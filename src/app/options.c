#include "app/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "data/layout.h"
#include "import/import.h"

enum { MAX_OPTIONS = 64 };

/* Paths and arguments are any bytes. These values are only ever read back, never written out as JSON. */
static json_t *any_bytes(const char *string) { return json_string_nocheck(string); }

static const Option *find_option(const char *word, Command command, Error *error) {
    size_t length = strcspn(word, "=");
    char name[NAME_SIZE], spelt[MAX_OPTIONS][NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name - 1), word);
    const char *choices[MAX_OPTIONS] = {0};
    size_t count = 0;
    for (const Option *option = option_table; option->name; option++) {
        snprintf(spelt[count], NAME_SIZE, "--%s", option->name);
        if (string_equal(name, spelt[count]) || (length == 2 && name[1] == option->letter)) {
            if (option_suits(option, command)) return option;
            error_set(error, "usage", "`vaolab %s` does not take %s.", commands[command].name, name);
            return NULL;
        }
        if (option_suits(option, command)) choices[count] = spelt[count], count++;
    }
    choice_find(choices, name, "usage", "option", error);
    return NULL;
}

/* The number at the start of `*text`, which moves past it. */
static json_t *read_number(const Option *option, const char **text) {
    char *end;
    double number = option->kind == OPTION_NUMBER ? strtod(*text, &end) : (double)strtoll(*text, &end, 10);
    bool valid = end != *text && number >= option->lowest && number <= option->highest;
    *text = end;
    return !valid ? NULL : option->kind == OPTION_NUMBER ? json_real(number) : json_integer((json_int_t)number);
}

static bool store_numbers(json_t *values, const char *key, const Option *option, const char *text, Error *error) {
    const char *rest = text;
    bool is_size = option->kind == OPTION_SIZE;
    bool valid = json_object_set_new(values, is_size ? "width" : key, read_number(option, &rest)) == 0;
    if (valid && is_size)
        valid = (*rest == 'x' || *rest == 'X') &&
                (rest++, json_object_set_new(values, "height", read_number(option, &rest)) == 0);
    return (valid && !*rest) || FAIL(error, "usage", "--%s takes %s from %.0f to %.0f, not \"%.100s\".", option->name,
                                     is_size                        ? "WxH, such as 800x600, with each"
                                     : option->kind == OPTION_WHOLE ? "a whole number"
                                                                    : "a number",
                                     option->lowest, option->highest, text);
}

static bool check_layout(const char *text, Error *error) {
    Error problem;
    Layout *layout = layout_parse(text, &problem);
    object_release(layout);
    return layout || FAIL(error, "usage", "--layout: %s", problem.message);
}

static bool store(json_t *values, const Option *option, const char *text, Error *error) {
    char key[NAME_SIZE];
    STRING_COPY(key, option->name);
    for (char *dash; (dash = strchr(key, '-'));) *dash = '_';
    if (option->kind == OPTION_FLAG ? text != NULL : !text || !text[0])
        return FAIL(error, "usage", "--%s takes %s.", option->name,
                    option->value_name ? option->value_name : "no value");
    if (option->kind >= OPTION_NUMBER) return store_numbers(values, key, option, text, error);
    if (string_equal(option->name, "layout") && !check_layout(text, error)) return false;
    if (option->kind == OPTION_LIST) {
        if (!json_object_get(values, key)) json_object_set_new(values, key, json_array());
        json_array_append_new(json_object_get(values, key), any_bytes(text));
    } else {
        json_object_set_new(values, key, text ? any_bytes(text) : json_true());
    }
    return true;
}

static bool read_command(Options *options, const char *word, Error *error) {
    const char *names[COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++) names[i] = commands[i].name;
    int found = choice_find(names, word, "usage", "command", error);
    options->names_command = found >= 0;
    options->command = found >= 0 ? (Command)found : COMMAND_RUN;
    return found >= 0 || word[0] == '-' || strpbrk(word, "./") || file_exists(word);
}

static bool check_complete(const Options *options, Error *error) {
    const CommandInfo *command = &commands[options->command];
    const char *file = option_text(options, "file");
    const char *extra = json_string_value(json_array_get(json_object_get(options->values, "shaders"), 0));
    size_t layouts = json_array_size(json_object_get(options->values, "layout"));
    if (!file) return FAIL(error, "usage", "a path is missing: vaolab %s %s", command->name, command->arguments);
    for (const Option *option = option_table; option->name; option++)
        if (option->required_by >> options->command & 1 && !json_object_get(options->values, option->name))
            return FAIL(error, "usage", "--%s is missing: vaolab %s %s", option->name, command->name,
                        command->arguments);
    bool opens_scene = options->command <= COMMAND_BENCH;
    if (extra && !(opens_scene && import_is_model(file)))
        return FAIL(error, "usage",
                    "\"%.200s\" is one path too many. Shaders go with a model; a script's arguments follow --.", extra);
    if (json_object_get(options->values, "alias") && !extra)
        return FAIL(error, "usage", "--alias goes with a model and your shaders. A script gives vl.program `aliases`.");
    if (opens_scene && layouts > import_is_model(file))
        return FAIL(error, "usage", "`vaolab %s` takes one --layout, and only for a model.", command->name);
    return true;
}

bool options_parse(Options *options, int count, char **arguments, Error *error) {
    json_t *values = json_pack("{s:[], s:[]}", "shaders", "args");
    *options = (Options){.values = values};
    if (count > 1 && !read_command(options, arguments[1], error)) return false;
    json_object_set_new(values, "command", json_string(commands[options->command].name));
    int at = 1 + options->names_command;
    for (; at < count && !string_equal(arguments[at], "--"); at++) {
        const char *word = arguments[at], *equals = strchr(word, '=');
        if (word[0] != '-' || !word[1]) {
            if (option_text(options, "file"))
                json_array_append_new(json_object_get(values, "shaders"), any_bytes(word));
            else json_object_set_new(values, "file", any_bytes(word));
            continue;
        }
        const Option *option = find_option(word, options->command, error);
        if (!option) return false;
        const char *text = equals ? equals + 1 : option->kind != OPTION_FLAG && at + 1 < count ? arguments[++at] : NULL;
        if (!store(values, option, text, error)) return false;
    }
    while (++at < count) json_array_append_new(json_object_get(values, "args"), any_bytes(arguments[at]));
    return option_flag(options, "help") || option_flag(options, "version") || check_complete(options, error);
}

const char *option_text(const Options *options, const char *key) {
    return json_string_value(json_object_get(options->values, key));
}

double option_number(const Options *options, const char *key, double fallback) {
    const json_t *value = json_object_get(options->values, key);
    return value ? json_number_value(value) : fallback;
}

bool option_flag(const Options *options, const char *key) {
    return json_is_true(json_object_get(options->values, key));
}
