/* What a save leads to: a relink if only shaders changed, else a new run of the script. */
#include "app/session.h"

static void note_problem(Session *session, const Error *error) {
    session->problem = *error;
    session->has_problem = true;
    error_locate(&session->problem, session->file, 0);
    event_error(&session->problem);
}

void session_halt(Session *session, const Error *error) {
    /* What fails in a lost context is no fault of the script's. */
    if (gpu_was_reset()) return;
    session->halted = true;
    note_problem(session, error);
}

/* A file that the failed load read counts from then, so those come first. */
static void list_watched(Session *session) {
    file_set_free(&session->watched);
    Error ignored;
    file_set_merge(&session->watched, &session->failed_reads, &ignored);
    if (session->script) script_list_files(session->script, &session->watched);
    file_set_add(&session->watched, session->file, &ignored);
    session->watched_read_count = session->script ? session->script->read_count : 0;
}

bool session_reload(Session *session) {
    Error error;
    bool loaded = session_load(session, 0, &error);
    if (!loaded && gpu_was_reset())
        loaded = session_recover(session, &(bool){0}, &error) && session_load(session, 0, &error);
    if (!loaded) note_problem(session, &error);
    /* `has_problem` remembers that a load is owed. What the failed one wrote must not set off another. */
    if (!loaded && session->script) file_set_restamp(&session->script->reads);
    list_watched(session);
    return loaded;
}

bool session_open_file(Session *session, const char *path) {
    json_t *options = session->host.options;
    STRING_COPY(session->file, path);
    /* The viewer opens this, so its bytes must stay as they are, UTF-8 or not. */
    json_object_set_new(options, "file", json_string_nocheck(path));
    json_object_del(options, "layout");
    json_object_del(options, "alias");
    json_array_clear(json_object_get(options, "shaders"));
    json_object_clear(session->host.choices);
    session->file_is_new = true;
    session_retitle(session);
    return session_reload(session);
}

static bool same_error(const Error *a, const Error *b) {
    return a->line == b->line && string_equal(a->file, b->file) && string_equal(a->message, b->message);
}

/* `reported` is the error that this save has already raised, if any. Programs that share a file fail alike. */
static bool relink_changed(Script *script, Error *reported) {
    /* A program that nothing draws may be one that the script has dropped. */
    for (const Program *program = script->world->programs; program; program = program->next) {
        if (program->object.references > 1 || !file_set_changed(&program->files)) continue;
        script_collect(script);
        break;
    }
    bool relinked = false;
    for (Program *program = object_retain(script->world->programs), *next; program; program = next) {
        Error error;
        if (file_set_changed(&program->files)) {
            if (world_relink(script->world, program, &error)) relinked = true;
            else if (!same_error(&error, reported)) *reported = error, event_error(&error);
        }
        next = object_retain(program->next);
        object_release(program);
    }
    return relinked;
}

bool session_follow_saves(Session *session) {
    Script *script = session->script;
    if (script && script->read_count != session->watched_read_count) list_watched(session);
    if (!watcher_poll(&session->watcher, &session->watched)) return false;
    /* Any save may be the one that a failed load was waiting for, such as the other half of an edit. */
    bool reloads = !script || session->has_problem || file_set_changed(&script->reads);
    if (reloads && session_reload(session)) return true;
    Error reported = reloads ? session->problem : (Error){0};
    bool relinked = script && relink_changed(script, &reported);
    list_watched(session);
    return relinked;
}

const Error *session_problem(const Session *session) {
    if (session->has_problem) return &session->problem;
    for (const Program *program = session->script ? session->script->world->programs : NULL; program;
         program = program->next)
        if (program->problem) return program->problem;
    return NULL;
}
