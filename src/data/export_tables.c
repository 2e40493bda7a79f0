/* The exported layout as data: Lua for vaolab itself, JSON for any other tool. */
#include "data/export.h"

#include <string.h>

#include "base/event.h"

static void print_lua_string(const char *string, Text *out) {
    text_printf(out, "\"");
    for (const unsigned char *each = (const unsigned char *)string; *each; each++)
        if (*each >= ' ' && *each <= '~' && *each != '"' && *each != '\\') text_printf(out, "%c", *each);
        else text_printf(out, "\\x%02X", *each);
    text_printf(out, "\"");
}

void export_print_lua(const Bundle *bundle, Text *out) {
    const Layout *layout = bundle->layout;
    text_printf(out, "-- Exported by vaolab.\nlocal vl = require \"vaolab\"\n\nreturn vl.layout {\n");
    LAYOUT_EACH (each, layout) {
        text_printf(out, "  { ");
        print_lua_string(each->name, out);
        text_printf(out, ", \"%s\", offset = %zu", each->format->name, each->offset);
        if (layout->stream_count > 1) text_printf(out, ", stream = %zu", each->stream + 1);
        if (each->encoding) text_printf(out, ", encoding = \"%s\"", encoding_names[each->encoding]);
        text_printf(out, "%s },\n", each->clamp ? ", clamp = true" : "");
    }
    text_printf(out, "  stride = %s", layout->stream_count > 1 ? "{ " : "");
    for (size_t stream = 0; stream < layout->stream_count; stream++)
        text_printf(out, "%s%zu", stream ? ", " : "", layout->strides[stream]);
    text_printf(out, "%s,\n}\n", layout->stream_count > 1 ? " }" : "");
}

/* JSON has to be UTF-8, which a name from a file need not be. */
static json_t *clean_string(const char *string) {
    Text clean = {0};
    text_append_clean(&clean, string, strlen(string), false);
    json_t *json = clean.failed ? NULL : json_string(text_string(&clean));
    text_free(&clean);
    return json;
}

/* Like json_pack, this takes over both and gives NULL if anything failed, so that one check at the end is enough. */
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0) return list;
    json_decref(list);
    return NULL;
}

static json_t *describe_streams(const Bundle *bundle) {
    json_t *list = json_array();
    for (size_t i = 0; i < bundle->layout->stream_count; i++)
        list = append(list, json_pack("{sIsI}", "stride", (json_int_t)bundle->layout->strides[i], "offset",
                                      (json_int_t)bundle->stream_offsets[i]));
    return list;
}

static json_t *describe_attributes(const Bundle *bundle) {
    json_t *list = json_array();
    LAYOUT_EACH (each, bundle->layout) {
        const Format *format = each->format;
        list = append(list,
                      json_pack("{so ss ss ss sI sI sI sI sI ss sb sb}", "name", clean_string(each->name), "identifier",
                                bundle->identifiers[each - bundle->layout->attributes], "format", format->name,
                                "encoding", encoding_names[each->encoding], "stream", (json_int_t)each->stream + 1,
                                "offset", (json_int_t)each->offset, "size", (json_int_t)format->size, "components",
                                (json_int_t)format->components, "columns", (json_int_t)format->columns, "gl_type",
                                format_storage(format)->gl_name, "normalized", format->reading == READ_NORMALIZED,
                                "integer", format->reading == READ_INTEGER));
    }
    return list;
}

static json_t *describe_floats(const float values[4]) {
    return json_pack("[ffff]", (double)values[0], (double)values[1], (double)values[2], (double)values[3]);
}

static json_t *describe_bounds(const Bundle *bundle, const Mesh *mesh) {
    json_t *bounds = json_object();
    LAYOUT_EACH (each, bundle->layout) {
        if (each->encoding != ENCODING_BOUNDS) continue;
        const Decode *decode = mesh_decode(mesh, each);
        json_t *both =
            json_pack("{soso}", "scale", describe_floats(decode->scale), "offset", describe_floats(decode->offset));
        if (json_object_set_new(bounds, bundle->identifiers[each - bundle->layout->attributes], both) == 0) continue;
        json_decref(bounds);
        return NULL;
    }
    return bounds;
}

static json_t *describe_meshes(const Bundle *bundle) {
    json_t *list = json_array();
    ARRAY_EACH (range, &bundle->ranges) {
        const Mesh *mesh = range->mesh;
        list = append(list,
                      json_pack("{so ss sI sI sI sI sb sb so}", "name", clean_string(mesh->name), "mode",
                                mode_names[mesh->mode], "first_vertex", (json_int_t)range->first_vertex, "vertex_count",
                                (json_int_t)mesh->vertex_count, "first_index", (json_int_t)range->first_index,
                                "index_count", (json_int_t)mesh->index_count, "indexed", mesh->indices != NULL,
                                "restart", mesh->indices && mesh->restart, "bounds", describe_bounds(bundle, mesh)));
    }
    return list;
}

void export_print_json(const Bundle *bundle, Text *out) {
    Text short_form = {0};
    layout_print_short(bundle->layout, &short_form);
    json_t *root = json_pack("{so sI sI sI ss so so so}", "layout", clean_string(text_string(&short_form)), "stride",
                             (json_int_t)layout_vertex_size(bundle->layout), "vertex_count",
                             (json_int_t)bundle->vertex_count, "index_count", (json_int_t)bundle->index_count,
                             "index_type", index_type_names[bundle->index_type], "streams", describe_streams(bundle),
                             "attributes", describe_attributes(bundle), "meshes", describe_meshes(bundle));
    /* Nine digits give back the same float. */
    text_append_json(out, root, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    out->failed |= short_form.failed;
    text_printf(out, "\n");
    json_decref(root);
    text_free(&short_form);
}
