#include "gpu/vao.h"

#include <glad/gl.h>
#include <string.h>

#include "base/clock.h"
#include "gpu/state.h"
#include "gpu/upload.h"

static Table vaos;

static int32_t note_buffer(VaoDescription *description, const Buffer *buffer) {
    description->buffers = hash_bytes(description->buffers, &buffer->object.serial, sizeof(uint64_t));
    return (int32_t)uploaded_name(buffer);
}

void vao_describe_indices(VaoDescription *description, const Buffer *indices) {
    description->element_buffer = note_buffer(description, indices);
}

void vao_describe(VaoDescription *description, int location, const Format *format, const Buffer *buffer, size_t stride,
                  size_t offset, size_t divisor) {
    for (size_t column = 0; column < format->columns && description->slot_count < VAO_MAX_SLOTS; column++) {
        description->slots[description->slot_count++] = (SlotState){
            .location = location + (int32_t)column,
            .enabled = true,
            .size = format->bgra ? GL_BGRA : (int32_t)format->components,
            .type = (int32_t)format_storage(format)->gl_type,
            .normalized = format->reading == READ_NORMALIZED,
            .integer = format->reading == READ_INTEGER,
            .stride = (int32_t)stride,
            .divisor = (int32_t)divisor,
            .buffer = note_buffer(description, buffer),
            .offset = (int32_t)(offset + column * format->size / format->columns),
        };
    }
}

/* The only code that sets a pointer or binds an element buffer. GL records both in whichever VAO is bound, and a
 * pointer in whichever buffer is, and raises nothing if that is the wrong one: hence this order. It leaves the VAO
 * bound. */
static void build(Vao *vao, const VaoDescription *description) {
    gpu_name_create(&vao->name, GPU_VAO);
    state_bind_vao(vao->name.id);
    for (const SlotState *slot = description->slots; slot < description->slots + description->slot_count; slot++) {
        GLuint location = (GLuint)slot->location;
        const void *offset = (const void *)(intptr_t)slot->offset;
        if (slot == description->slots || slot->buffer != slot[-1].buffer)
            glBindBuffer(GL_ARRAY_BUFFER, (GLuint)slot->buffer);
        if (slot->integer) glVertexAttribIPointer(location, slot->size, (GLenum)slot->type, slot->stride, offset);
        else
            glVertexAttribPointer(location, slot->size, (GLenum)slot->type, (GLboolean)slot->normalized, slot->stride,
                                  offset);
        if (slot->divisor) glVertexAttribDivisor(location, (GLuint)slot->divisor);
        glEnableVertexAttribArray(location);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (GLuint)description->element_buffer);
}

static const struct {
    GLenum query;
    size_t field;
    const char *name;
} slot_fields[] = {
    {GL_VERTEX_ATTRIB_ARRAY_ENABLED, offsetof(SlotState, enabled), "enabled flag"},
    {GL_VERTEX_ATTRIB_ARRAY_SIZE, offsetof(SlotState, size), "size"},
    {GL_VERTEX_ATTRIB_ARRAY_TYPE, offsetof(SlotState, type), "type"},
    {GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, offsetof(SlotState, normalized), "normalised flag"},
    {GL_VERTEX_ATTRIB_ARRAY_INTEGER, offsetof(SlotState, integer), "integer flag"},
    {GL_VERTEX_ATTRIB_ARRAY_STRIDE, offsetof(SlotState, stride), "stride"},
    {GL_VERTEX_ATTRIB_ARRAY_DIVISOR, offsetof(SlotState, divisor), "divisor"},
    {GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, offsetof(SlotState, buffer), "buffer"},
    {GL_VERTEX_ATTRIB_ARRAY_POINTER, offsetof(SlotState, offset), "offset"},
};

static bool read_slot_back(SlotState *slot, const SlotState *wanted, Error *error) {
    slot->location = wanted->location;
    for (size_t i = 0; i < COUNT_OF(slot_fields); i++) {
        GLint *got = (GLint *)((char *)slot + slot_fields[i].field);
        GLint expected = *(const GLint *)((const char *)wanted + slot_fields[i].field);
        if (slot_fields[i].query == GL_VERTEX_ATTRIB_ARRAY_POINTER) {
            void *pointer = NULL;
            glGetVertexAttribPointerv((GLuint)slot->location, slot_fields[i].query, &pointer);
            *got = (GLint)(intptr_t)pointer;
        } else {
            glGetVertexAttribiv((GLuint)slot->location, slot_fields[i].query, got);
        }
        if (*got != expected)
            return FAIL(
                error, "vao-mismatch",
                "GL reports %d as the %s of location %d, but the layout needs %d. The driver refused the format.", *got,
                slot_fields[i].name, slot->location, expected);
    }
    return true;
}

static bool read_back(Vao *vao, const VaoDescription *description, Error *error) {
    GLint bound = 0;
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &bound);
    glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &vao->element_buffer);
    if ((GLuint)bound != vao->name.id || vao->element_buffer != description->element_buffer)
        return FAIL(error, "vao-mismatch", "GL reports VAO %d with element buffer %d, but %u with %d was made.", bound,
                    vao->element_buffer, vao->name.id, description->element_buffer);
    for (size_t i = 0; i < vao->slot_count; i++)
        if (!read_slot_back(&vao->slots[i], &description->slots[i], error)) return false;
    return true;
}

static void destroy(void *self) {
    Vao *vao = self;
    table_remove(&vaos, &vao->entry);
    gpu_name_drop(&vao->name);
}

static bool is_described(const void *candidate, const void *key) {
    const Vao *vao = candidate;
    const VaoDescription *description = key;
    return gpu_name_is_live(&vao->name) && memcmp(vao->owners, description->owners, sizeof vao->owners) == 0 &&
           vao->buffers == description->buffers && vao->element_buffer == description->element_buffer &&
           vao->slot_count == description->slot_count &&
           memcmp(vao->slots, description->slots, vao->slot_count * sizeof(SlotState)) == 0;
}

Vao *vao_obtain(const VaoDescription *description, bool *built, Error *error) {
    size_t slots_size = description->slot_count * sizeof(SlotState);
    uint64_t hash = hash_bytes(0, description, offsetof(VaoDescription, slots) + slots_size);
    Vao *vao = table_find(&vaos, hash, is_described, description);
    *built = !vao;
    if (vao) return object_retain(vao);
    vao = object_create(sizeof *vao + slots_size, destroy, error);
    if (!vao) return NULL;
    memcpy(vao->owners, description->owners, sizeof vao->owners);
    vao->buffers = description->buffers;
    vao->built_at = clock_now();
    vao->slot_count = description->slot_count;
    build(vao, description);
    bool verified = read_back(vao, description, error);
    state_bind_vao(0);
    if (verified && table_insert(&vaos, &vao->entry, hash, vao, error)) return vao;
    object_release(vao);
    return NULL;
}

void vao_draw(const Vao *vao, const Mesh *mesh, size_t first, size_t count, size_t instances) {
    static const GLenum index_types[] = {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT};
    state_bind_vao(vao->name.id);
    state_set_restart(mesh->indices && mesh->restart ? index_type_largest(mesh->index_type) : 0);
    if (!mesh->indices) glDrawArraysInstanced(mesh->mode, (GLint)first, (GLsizei)count, (GLsizei)instances);
    else
        glDrawElementsInstanced(mesh->mode, (GLsizei)count, index_types[mesh->index_type],
                                (const void *)(first << mesh->index_type), (GLsizei)instances);
}
