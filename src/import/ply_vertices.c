/* PLY's vertex properties as one stream of attributes, in the file's own types. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "data/pack.h"
#include "import/ply.h"

typedef struct {
    const char *name;
    const char *components[4]; /* the names that each goes by */
    size_t least;
    Reading integers;
} Group;

enum { POSITION, NORMAL, UV, COLOR };

static const Group groups[] = {
    [POSITION] = {"position", {"x", "y", "z"}, 2, READ_SCALED},
    [NORMAL] = {"normal", {"nx normal_x", "ny normal_y", "nz normal_z"}, 3, READ_NORMALIZED},
    [UV] = {"uv", {"s u texture_u texture_s", "t v texture_v texture_t"}, 2, READ_FLOAT},
    [COLOR] = {"color",
               {"red r diffuse_red", "green g diffuse_green", "blue b diffuse_blue", "alpha a diffuse_alpha"},
               3,
               READ_NORMALIZED},
};

/* Where one property goes. */
typedef struct {
    bool kept;
    size_t attribute, component;
    size_t offset;      /* in the vertex */
    const Format *type; /* of the number that is stored */
    double scale;
} Target;

typedef struct {
    LayoutDescription description;
    Target targets[PLY_MAX_PROPERTIES];
} Plan;

static bool plan_group(const Ply *ply, const PlyElement *element, const Group *group, Plan *plan, Error *error) {
    const PlyProperty *properties = ply_properties(ply, element);
    int found[4] = {0};
    size_t count = 0;
    while (count < 4 && group->components[count] &&
           (found[count] = ply_find(ply, element, group->components[count], false)) >= 0)
        count++;
    if (count < group->least)
        return group != &groups[POSITION] || FAIL(error, "model-invalid", "the vertices have no properties x and y.");
    const Format *type = properties[found[0]].type;
    const Format *format = format_of(type->storage, type->reading == READ_FLOAT ? READ_FLOAT : group->integers, count);
    for (size_t i = 1; i < count; i++)
        if (properties[found[i]].type != type) format = NULL;
    if (ply_is_wide(type)) format = NULL;
    /* Mixed types, and integers that GL cannot read as this attribute needs, become floats. */
    bool converted = !format;
    if (converted) format = format_float32(count);
    for (size_t i = 0; i < count; i++) {
        bool bytes = converted && group == &groups[COLOR] && properties[found[i]].type->reading != READ_FLOAT;
        plan->targets[found[i]] = (Target){.kept = true,
                                           .attribute = plan->description.attribute_count,
                                           .component = i,
                                           .type = converted ? format_float32(1) : type,
                                           .scale = bytes ? 1.0 / 255 : 1};
    }
    return layout_description_add(&plan->description, group->name, format, error) != NULL;
}

static const char *find_obstacle(const LayoutDescription *description, const PlyProperty *property) {
    if (property->length) return "it is a list";
    if (description->attribute_count >= IMPORT_MAX_ATTRIBUTES - 2) return "there are too many";
    for (size_t i = 0; i < description->attribute_count; i++)
        if (string_equal(description->attributes[i].name, property->name)) return "its name is taken";
    return NULL;
}

static Layout *plan_layout(Ply *ply, const PlyElement *element, Plan *plan, Error *error) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (!plan_group(ply, element, &groups[i], plan, error)) return NULL;
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &ply_properties(ply, element)[i];
        if (plan->targets[i].kept) continue;
        const char *obstacle = find_obstacle(&plan->description, property);
        if (obstacle) {
            import_warn(ply->import, "model-skipped", "vertex property \"%s\" is left out: %s.", property->name,
                        obstacle);
            continue;
        }
        const Format *type = ply_is_wide(property->type) ? format_of(STORAGE_FLOAT64, READ_FLOAT, 1) : property->type;
        plan->targets[i] =
            (Target){.kept = true, .attribute = plan->description.attribute_count, .type = type, .scale = 1};
        const Format *scaled = format_of(type->storage, READ_SCALED, 1);
        if (!layout_description_add(&plan->description, property->name, scaled ? scaled : type, error)) return NULL;
    }
    Layout *layout = layout_create(&plan->description, error);
    for (Target *target = plan->targets; layout && target < plan->targets + element->property_count; target++)
        if (target->kept)
            target->offset = layout->attributes[target->attribute].offset + target->component * target->type->size;
    return layout;
}

/* Scanners mark missing points with NaN, which the packer would refuse. */
static void store(const Format *type, double number, uint8_t *out) {
    if (type->storage == STORAGE_FLOAT32)
        memcpy(out, &(float){fabs(number) > FLT_MAX ? (float)copysign(INFINITY, number) : (float)number},
               sizeof(float));
    else if (type->storage == STORAGE_FLOAT64) memcpy(out, &number, sizeof number);
    else format_pack(type, &number, 1, 1, out, 0, true);
}

static bool read_row(Ply *ply, const PlyElement *element, const Target *targets, uint8_t *out, Error *error) {
    const PlyProperty *properties = ply_properties(ply, element);
    if (!ply_start_row(ply, error)) return false;
    for (size_t i = 0; i < element->property_count; i++) {
        double number = 0;
        if (!(targets[i].kept ? ply_number(ply, properties[i].type, &number, error)
                              : ply_skip(ply, &properties[i], error)))
            return false;
        if (targets[i].kept) store(targets[i].type, number * targets[i].scale, out + targets[i].offset);
    }
    return ply_end_row(ply, error);
}

/* The size of a row that can be copied without looking at its numbers; otherwise 0. */
static size_t plain_row_size(const Ply *ply, const PlyElement *element, const Target *targets) {
    size_t size = 0;
    for (size_t i = 0; ply->encoding != PLY_ASCII && i < element->property_count; i++) {
        const PlyProperty *property = &ply_properties(ply, element)[i];
        if (property->length || (targets[i].kept && targets[i].type != property->type)) return 0;
        size += property->type->size;
    }
    return size;
}

static inline void copy_column(uint8_t *out, size_t stride, const char *in, size_t row_size, size_t count, size_t size,
                               bool swap) {
    for (; count--; out += stride, in += row_size) {
        uint64_t bits = 0;
        memcpy(&bits, in, size);
        if (swap) bits = __builtin_bswap64(bits) >> (64 - 8 * size);
        memcpy(out, &bits, size);
    }
}

static bool copy_rows(Ply *ply, const PlyElement *element, const Target *targets, size_t row_size, Error *error) {
    size_t stride = ply->mesh->layout->strides[0];
    bool swap = ply->encoding == PLY_BIG_ENDIAN;
    for (size_t first = 0, count; first < element->count; first += count) {
        count = MIN(element->count - first, MIN(PLY_WINDOW / row_size, MESH_CHUNK));
        if (!ply_need(ply, count * row_size, error))
            return ply_blame(element, MIN(first + ply_bytes_left(ply) / row_size, element->count - 1), error);
        const char *in = ply->next;
        for (size_t i = 0, size; i < element->property_count; i++, in += size) {
            size = ply_properties(ply, element)[i].type->size;
            if (!targets[i].kept) continue;
            uint8_t *out = ply->mesh->streams[0]->bytes + first * stride + targets[i].offset;
            /* Constant sizes let the compiler turn each copy into a move. */
            if (size == 1) copy_column(out, stride, in, row_size, count, 1, false);
            else if (size == 2) copy_column(out, stride, in, row_size, count, 2, swap);
            else if (size == 4) copy_column(out, stride, in, row_size, count, 4, swap);
            else copy_column(out, stride, in, row_size, count, 8, swap);
        }
        ply->next += count * row_size;
    }
    return true;
}

/* PLY's v starts at the bottom of the picture. */
static void flip_uvs(Mesh *mesh) {
    const Attribute *uv = layout_find(mesh->layout, "uv");
    if (!uv || uv->format->values != 2) return;
    const Format *type = format_of(uv->format->storage, READ_FLOAT, 1);
    size_t stride = mesh->layout->strides[0];
    double values[MESH_CHUNK];
    for (size_t first = 0; first < mesh->vertex_count; first += MESH_CHUNK) {
        size_t count = MIN(mesh->vertex_count - first, MESH_CHUNK);
        uint8_t *bytes = mesh_bytes_at(mesh, uv, first) + type->size;
        format_unpack(type, bytes, stride, count, values, 1);
        for (size_t i = 0; i < count; i++) store(type, 1 - values[i], bytes + i * stride);
    }
}

static bool is_all_zero(const Mesh *mesh, const Attribute *attribute) {
    double values[3];
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        mesh_read(mesh, attribute, i, 1, values, 3);
        if (values[0] != 0 || values[1] != 0 || values[2] != 0) return false;
    }
    return true;
}

/* Many programs write zeros for "no normals", which would shade black. The bytes stay, as padding. */
static bool drop_zero_normals(Ply *ply, LayoutDescription *description, Error *error) {
    const Layout *old = ply->mesh->layout;
    const Attribute *normal = layout_find(old, "normal");
    if (!normal || !is_all_zero(ply->mesh, normal)) return true;
    description->attribute_count = 0;
    description->strides[0] = old->strides[0];
    LAYOUT_EACH (each, old) {
        description->attributes[description->attribute_count] = *each;
        description->attributes[description->attribute_count].has_offset = true;
        description->attribute_count += each != normal;
    }
    Layout *layout = layout_create(description, error);
    Mesh *mesh = layout ? mesh_from_streams(layout, ply->mesh->streams, error) : NULL;
    object_release(layout);
    object_release(ply->mesh);
    return (ply->mesh = mesh) != NULL;
}

bool ply_read_vertices(Ply *ply, const PlyElement *element, Error *error) {
    Plan plan = {0};
    Layout *layout = plan_layout(ply, element, &plan, error);
    ply->mesh = layout ? mesh_create(layout, element->count, error) : NULL;
    object_release(layout);
    if (!ply->mesh) return false;
    size_t row_size = plain_row_size(ply, element, plan.targets), stride = ply->mesh->layout->strides[0];
    if (row_size && !copy_rows(ply, element, plan.targets, row_size, error)) return false;
    for (size_t row = 0; !row_size && row < element->count; row++)
        if (!read_row(ply, element, plan.targets, ply->mesh->streams[0]->bytes + row * stride, error))
            return ply_blame(element, row, error);
    flip_uvs(ply->mesh);
    return drop_zero_normals(ply, &plan.description, error);
}
