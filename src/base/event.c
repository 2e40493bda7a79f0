#include "base/event.h"

#include <string.h>

static EventListener *listeners;
static bool hushed;

void event_listen(EventListener *listener) {
    listener->next = listeners;
    listeners = listener;
}

void event_unlisten(EventListener *listener) {
    for (EventListener **link = &listeners; *link; link = &(*link)->next) {
        if (*link != listener) continue;
        *link = listener->next;
        return;
    }
}

void event_hush(bool on) { hushed = on; }

void event_emit(const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *fields = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    json_t *event = json_pack("{s:s}", "event", kind);
    if (json_object_update_new(event, fields) == 0 && !hushed)
        for (EventListener *listener = listeners; listener; listener = listener->next)
            listener->hear(event, listener->context);
    json_decref(event);
}

json_t *event_string(const char *string) {
    json_t *value = json_string(string);
    if (value) return value;
    Text clean = {0};
    text_append_clean(&clean, string, strlen(string), false);
    value = json_string(text_string(&clean));
    text_free(&clean);
    return value;
}

static int append_chunk(const char *chars, size_t length, void *out) {
    text_append(out, chars, length);
    return 0;
}

void text_append_json(Text *out, const json_t *value, size_t flags) {
    if (!value || json_dump_callback(value, append_chunk, out, flags) != 0) out->failed = true;
}

static void emit_problem(const char *kind, const Error *error) {
    event_emit(kind, "{s:o, s:o, s:i, s:o, s:o*}", "code", event_string(error->code), "file", event_string(error->file),
               "line", error->line, "message", event_string(error->message), "detail",
               error->detail[0] ? event_string(error->detail) : NULL);
}

void event_error(const Error *error) { emit_problem("error", error); }

void event_warning(const Error *error) { emit_problem("warning", error); }

static const char *string_field(const json_t *event, const char *key) {
    const char *string = json_string_value(json_object_get(event, key));
    return string ? string : "";
}

static double number_field(const json_t *event, const char *key) {
    return json_number_value(json_object_get(event, key));
}

static void describe_problem(const json_t *event, const char *kind, Text *out) {
    const char *file = string_field(event, "file"), *detail = string_field(event, "detail");
    text_printf(out, "%s", file[0] ? file : "vaolab");
    if (number_field(event, "line") > 0) text_printf(out, ":%.0f", number_field(event, "line"));
    text_printf(out, ": %s: %s [%s]", kind, string_field(event, "message"), string_field(event, "code"));
    if (detail[0]) text_printf(out, "\n%s", detail);
}

static void describe_relink(const json_t *event, Text *out) {
    text_printf(out, "%s: relinked in %.0f ms", string_field(event, "program"), number_field(event, "ms"));
    const char *name, *separator = ";";
    json_t *move;
    json_object_foreach(json_object_get(event, "locations"), name, move) {
        json_int_t from = json_integer_value(json_array_get(move, 0)), to = json_integer_value(json_array_get(move, 1));
        if (from < 0) text_printf(out, "%s %s new at %d", separator, name, (int)to);
        else if (to < 0) text_printf(out, "%s %s gone from %d", separator, name, (int)from);
        else text_printf(out, "%s %s %d -> %d", separator, name, (int)from, (int)to);
        separator = ",";
    }
    size_t rebuilt = (size_t)number_field(event, "vaos_rebuilt");
    text_printf(out, "; %zu VAO%s rebuilt", rebuilt, plural(rebuilt));
}

void event_describe(const json_t *event, Text *out) {
    const char *kind = string_field(event, "event");
    if (string_equal(kind, "error") || string_equal(kind, "warning")) {
        describe_problem(event, kind, out);
    } else if (string_equal(kind, "relinked")) {
        describe_relink(event, out);
    } else if (string_equal(kind, "loaded")) {
        text_printf(out, "%s: loaded in %.0f ms", string_field(event, "file"), number_field(event, "ms"));
    } else if (string_equal(kind, "image")) {
        text_printf(out, "%s: written", string_field(event, "file"));
    } else if (string_equal(kind, "context_restored")) {
        text_printf(out, "vaolab: context restored in %.0f ms; buffers %.0f, VAOs %.0f, programs %.0f, textures %.0f",
                    number_field(event, "ms"), number_field(event, "buffers"), number_field(event, "vaos"),
                    number_field(event, "programs"), number_field(event, "textures"));
    }
}
