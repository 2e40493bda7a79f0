/* Loads any bytes as a model with this EXTENSION. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "data/mesh_generate.h"
#include "data/mesh_optimize.h"
#include "import/import.h"

#ifndef EXTENSION
#define EXTENSION ".gltf"
#endif
#define PATH "input" EXTENSION

static int input = -1;
static size_t input_size;

/* The linker sends the importer's calls here, so that a made-up URI reaches nothing. */
char *__wrap_file_read(const char *path, FileSet *reads, size_t *size, Error *error) {
    error_set(error, "file-missing", "cannot read \"%s\".", path);
    return NULL;
}

int __wrap_file_open(const char *path, FileSet *reads, size_t *size, Error *error) {
    *size = input_size;
    return string_equal(path, PATH) ? dup(input) : (__wrap_file_read(path, reads, size, error), -1);
}

int __wrap_posix_spawn(void) { return ENOENT; }

static void use_mesh(const Mesh *mesh) {
    Error error;
    if (mesh->vertices_needed > mesh->vertex_count || !mesh_check_range(mesh, 0, mesh_element_count(mesh), &error))
        abort();
    if (mesh->vertex_count + mesh->index_count > 2000) return;
    double lowest[4], highest[4];
    for (size_t i = 0; i < mesh->layout->attribute_count; i++)
        mesh_range(mesh, &mesh->layout->attributes[i], lowest, highest);
    Mesh *lit = mesh_with_generated(mesh, true, true, &error);
    if (!lit || mesh_element_count(lit) != mesh_element_count(mesh)) abort();
    if (lit->mode == MODE_TRIANGLES && !mesh_optimize(lit, &error)) abort();
    object_release(lit);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (input < 0) input = memfd_create(PATH, 0);
    if (pwrite(input, bytes, input_size = size, 0) != (ssize_t)size) abort();
    size_t before = memory_live_bytes();
    Error error = {0};
    Model *model = import_model(PATH, NULL, &error);
    if (!model && !(error.code[0] && error.message[0] && string_equal(error.file, PATH))) abort();
    for (size_t i = 0; model && i < model->parts.count; i++) use_mesh(model->parts.items[i].mesh);
    object_release(model);
    if (memory_live_bytes() != before) abort();
    return 0;
}
