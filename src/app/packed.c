/* The other side of the layout split is what `--layout` would show, so it is made in the same way: by the viewer. */
#include "app/overlay.h"

void packed_close(Packed *packed) {
    script_close(packed->script);
    object_release(packed->canvas);
    json_decref(packed->options);
    *packed = (Packed){0};
}

bool packed_load(Packed *packed, const Session *session, const char *layout, Error *error) {
    packed_close(packed);
    packed->options = json_copy(session->host.options);
    json_object_set_new(packed->options, "layout", json_pack("[o]", event_string(layout)));
    overlay_copy_host(&packed->host, session);
    packed->host.options = packed->options;
    if ((packed->canvas = target_create_canvas(session->host.samples, error)) &&
        (packed->script = script_open(&packed->host, error))) {
        event_unlisten(&packed->script->listener);
        if (script_load(packed->script, session->file, NULL, error)) return true;
    }
    packed_close(packed);
    return false;
}

bool packed_draw(Packed *packed, const Session *session, Error *error) {
    if (packed->drawn_frame == session->host.frame) return true;
    World *world = packed->script->world;
    world->camera->view = session->script->world->camera->view;
    FrameRequest request = session->drawn;
    request.canvas = packed->canvas;
    packed->drawn_frame = session->host.frame;
    return world_draw(world, &request, error);
}
