/* The one stream of events. An event is a JSON object whose "event" field names its kind; docs/events.md lists them. */
#pragma once

#include <jansson.h>

#include "base/text.h"

/* For all JSON that vaolab writes. ASCII keeps control characters off terminals, and 9 digits are exact for a float. */
#define EVENT_JSON_FLAGS (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9))

typedef struct EventListener {
    void (*hear)(json_t *event, void *context); /* must not emit events or run scripts */
    void *context;
    struct EventListener *next;
} EventListener;

/* The listener's memory must last until event_unlisten. */
void event_listen(EventListener *listener);
void event_unlisten(EventListener *listener);

/* Emits an event of `kind` whose other fields are given as for json_pack: "{s:o, s:f}". Pass text that came from a
 * user or a file through event_string and `o`. */
void event_emit(const char *kind, const char *format, ...);

/* While this is on, events are dropped: they are the overlay's, not the scene's. */
void event_hush(bool on);

void event_error(const Error *error);
void event_warning(const Error *error);

/* A JSON string from any bytes. */
json_t *event_string(const char *string);

/* Appends the value as JSON, with jansson's `flags`. A failure is left in `out`. */
void text_append_json(Text *out, const json_t *value, size_t flags);

/* Appends the event as a compiler would say it, with no final newline. Nothing for kinds that are too frequent. */
void event_describe(const json_t *event, Text *out);
