#include "import/import.h"

#include "base/clock.h"
#include "base/path.h"
#include "import/reader.h"

typedef struct {
    const char *extension;
    bool (*read)(Import *import, const Source *file, Model *model, Error *error);
} Reader;

static const Reader readers[] = {
    {".gltf", gltf_read},     {".glb", gltf_read},      {".ply", ply_read},       {".obj", converted_read},
    {".stl", converted_read}, {".fbx", converted_read}, {".dae", converted_read},
};

static const Reader *reader_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (path_has_extension(path, readers[i].extension)) return &readers[i];
    return NULL;
}

bool import_is_model(const char *path) { return reader_of(path) != NULL; }

static bool read_model(Import *import, Model *model, Error *error) {
    const Reader *reader = reader_of(import->path);
    if (!reader) {
        error_set(error, "model-format", "this is not the name of a model file. Those end in");
        for (size_t i = 0; i < COUNT_OF(readers); i++)
            error_append(error, i + 1 < COUNT_OF(readers) ? " %s," : " or %s.", readers[i].extension);
        return false;
    }
    Source file = {0};
    bool done = source_open(import, import->path, &file, error) &&
                (file.size || FAIL(error, "model-truncated", "the file is empty. Export or copy it again.")) &&
                reader->read(import, &file, model, error);
    source_close(&file);
    if (done && !model->parts.count) import_warn(import, "model-empty", "the model has nothing to draw.");
    model->srgb_colors = reader->read != gltf_read;
    return done && (!model->srgb_colors || model_scale_colors(model, error)) && model_measure(import, model, error);
}

Model *import_model(const char *path, FileSet *reads, Error *error) {
    Import import = {.path = path, .reads = reads, .started = clock_now()};
    Model *model = model_create(error);
    bool loaded = model && read_model(&import, model, error);
    import_finish(&import, loaded);
    if (loaded) return model;
    error_locate(error, path, 0);
    object_release(model);
    return NULL;
}
