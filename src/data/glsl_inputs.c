/* The GLSL that declares a layout's attributes and undoes their encodings. It mirrors encoding.c. */
#include "data/glsl_source.h"

#include "data/encoding.h"

const Attribute *glsl_find_attribute(const Layout *layout, const char *identifier) {
    const Attribute *exact = layout_find(layout, identifier);
    for (size_t i = 0; !exact && i < layout->attribute_count; i++) {
        char spelled[NAME_SIZE];
        glsl_identifier(spelled, layout->attributes[i].name);
        if (string_equal(spelled, identifier)) return &layout->attributes[i];
    }
    return exact;
}

static void write_octahedral(const Attribute *attribute, const char *name, Text *out) {
    bool handed = attribute_values(attribute) == 4;
    double lowest, highest, floor = encoding_handed_floor(attribute->format);
    format_range(attribute->format, &lowest, &highest);
    text_printf(out, "%s get_%s() {\n    vec2 square = %s%s;\n", handed ? "vec4" : "vec3", name, name,
                lowest == 0 ? " * 2.0 - 1.0" : "");
    if (handed)
        text_printf(out,
                    "    float handedness = square.y < 0.0 ? -1.0 : 1.0;\n"
                    "    square.y = (abs(square.y) - %.9e) * %.9e - 1.0;\n",
                    floor, 2 / (1 - floor));
    text_printf(out,
                "    vec3 direction = vec3(square, 1.0 - abs(square.x) - abs(square.y));\n"
                "    direction.xy -= max(-direction.z, 0.0) * (step(0.0, square) * 2.0 - 1.0);\n"
                "    return %s;\n}\n",
                handed ? "vec4(normalize(direction), handedness)" : "normalize(direction)");
}

size_t glsl_standard_width(const char *name) {
    static const struct {
        const char *name;
        size_t width;
    } standard[] = {{"position", 3}, {"normal", 3}, {"tangent", 4}, {"uv", 2}, {"uv1", 2}, {"color", 4}};
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (string_equal(standard[i].name, name)) return standard[i].width;
    return 0;
}

static void write_attribute(const Attribute *attribute, const char *name, Text *out) {
    const Format *format = attribute->format;
    size_t width = format->columns > 1 ? format->components : format->values;
    size_t standard = format->columns > 1 ? 0 : glsl_standard_width(name);
    /* GL fills what an input has beyond its format from 0, 0, 0, 1. */
    if (standard && attribute->encoding != ENCODING_OCTAHEDRAL) width = standard;
    const char *input = glsl_type_name(format_base_type(format), width, format->columns);
    const char *result = standard ? glsl_type_name(BASE_FLOAT, width, 1) : input;
    text_printf(out, "\n#define HAS_%s 1\nin %s %s;\n", name, input, name);
    if (attribute->encoding == ENCODING_OCTAHEDRAL) {
        write_octahedral(attribute, name, out);
    } else if (attribute->encoding == ENCODING_BOUNDS) {
        text_printf(out, "uniform vec4 %s" GLSL_SCALE_SUFFIX " = vec4(1.0);\n", name);
        text_printf(out, "uniform vec4 %s" GLSL_OFFSET_SUFFIX " = vec4(0.0);\n", name);
        text_printf(out, "%s get_%s() { return %s * %s(%s" GLSL_SCALE_SUFFIX ") + %s(%s" GLSL_OFFSET_SUFFIX "); }\n",
                    result, name, name, result, name, result, name);
    } else {
        text_printf(out, "%s get_%s() { return %s(%s); }\n", result, name, result, name);
    }
}

void glsl_inputs_write(const Layout *layout, Text *out) {
    text_printf(out, "#ifndef VAOLAB_INPUTS\n#define VAOLAB_INPUTS\n");
    for (size_t i = 0; i < layout->attribute_count; i++) {
        char name[NAME_SIZE];
        glsl_identifier(name, layout->attributes[i].name);
        /* Of two attributes that are spelled alike, only one can be an input. */
        if (glsl_find_attribute(layout, name) == &layout->attributes[i])
            write_attribute(&layout->attributes[i], name, out);
    }
    text_printf(out, "\n#endif\n");
}
