#include "scene/common_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* A uniform must have the type too, since `vec3 iResolution` is not what we would give it. */
static const struct {
    const char *ours, *uniform_type, *spellings;
} names[] = {
    {"position", NULL, " position pos vertex "},
    {"normal", NULL, " normal norm "},
    {"tangent", NULL, " tangent "},
    {"uv", NULL, " uv uv0 texcoord texcoords texcoord0 tex "},
    {"uv1", NULL, " uv1 texcoord1 "},
    {"color", NULL, " color colour col color0 "},
    {"model", "mat4", " model modelmatrix world worldmatrix "},
    {"normal_matrix", "mat3", " normalmatrix "},
    {"normal_matrix", "mat4", " normalmatrix "},
    {"view", "mat4", " view viewmatrix "},
    {"projection", "mat4", " projection proj projectionmatrix projmatrix "},
    {"view_projection", "mat4", " viewprojection viewproj viewprojectionmatrix "},
    {"camera_position", "vec3", " cameraposition camerapos campos viewpos viewposition eyepos eyeposition "},
    {"time", "float", " time "},
    {"resolution", "vec2", " resolution "},
    {"mouse", "vec2", " mouse "},
    {"base_color_map", "sampler2D", " texturediffuse1 diffusetexture diffusemap albedomap basecolormap "},
};

static const char *find_spelling(const char *word, const Variable *variable, bool is_input) {
    char spaced[NAME_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *type = names[i].uniform_type;
        if ((type ? !is_input && string_equal(type, variable->type.name) : is_input) &&
            strstr(names[i].spellings, spaced))
            return names[i].ours;
    }
    return NULL;
}

const char *common_name(const Variable *variable, bool is_input) {
    static const char *const prefixes[] = {"", "a", "u", "i", "v", "in", "attr", "vertex"};
    const char *name = variable->name + variable->member, *ours = NULL;
    char plain[NAME_SIZE] = "";
    for (size_t from = 0, to = 0; name[from]; from++)
        if (name[from] != '_') plain[to++] = (char)tolower((unsigned char)name[from]);
    for (size_t i = 0; i < COUNT_OF(prefixes) && !ours && !variable->is_array; i++)
        if (string_starts_with(plain, prefixes[i]))
            ours = find_spelling(plain + strlen(prefixes[i]), variable, is_input);
    return ours && !string_equal(ours, name) ? ours : NULL;
}
