/* Carries out a wiring's writes: the inner loop of filling instance buffers and uniforms. */
#include "scene/wiring.h"

#include <cglm/cglm.h>
#include <string.h>

static void write_normal_matrix(const Affine *world, size_t count, uint32_t *words) {
    /* Cofactors over the determinant. A flattened node has no inverse, but its cofactors still point the right way. */
    Affine from = *world, inverse = {0};
    for (int i = 0; i < 3; i++)
        glm_vec3_cross(from.columns[(i + 1) % 3], from.columns[(i + 2) % 3], inverse.columns[i]);
    double determinant = 0;
    for (int i = 0; i < 3; i++) determinant += (double)from.columns[0][i] * inverse.columns[0][i];
    double scale = determinant != 0 ? 1 / determinant : 1;
    for (int i = 0; i < 9; i++) inverse.columns[i / 3][i % 3] = (float)(inverse.columns[i / 3][i % 3] * scale);
    if (count == 16) affine_to_matrix(&inverse, words);
    else memcpy(words, &inverse, 9 * sizeof(float));
}

static inline void write_numbers(const double *numbers, const Write *write, uint32_t *words) {
    if (write->variable->type.base == BASE_FLOAT) {
        for (size_t i = 0; i < write->count; i++) memcpy(words + i, &(float){(float)numbers[i]}, sizeof(float));
    } else {
        for (size_t i = 0; i < write->count; i++)
            words[i] = (uint32_t)(int64_t)MAX(MIN(numbers[i], UINT32_MAX), INT32_MIN);
    }
}

void wiring_write(const Write *writes, size_t count, const Scene *scene, NodeId id, const PassValues *pass,
                  uint32_t *words) {
    for (size_t i = 0; i < count; i++) {
        const Write *write = &writes[i];
        uint32_t *out = words + write->word;
        switch (write->origin) {
        case FROM_MODEL: affine_to_matrix(&scene->worlds.items[id], out); break;
        case FROM_NORMAL_MATRIX: write_normal_matrix(&scene->worlds.items[id], write->count, out); break;
        case FROM_NODE: write_numbers(scene->nodes.items[id].numbers + write->offset, write, out); break;
        case FROM_VALUES:
            write_numbers(((const Values *)write->source)->numbers.items + write->offset, write, out);
            break;
        case FROM_PASS: write_numbers((const double *)pass + write->offset, write, out); break;
        case FROM_FLOATS: memcpy(out, write->source, write->count * sizeof(float)); break;
        case FROM_TEXTURE: memcpy(out, &write->source, sizeof write->source); break;
        }
    }
}
