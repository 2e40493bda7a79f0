/* File to CPU mesh, against assimp's own import: bench_import FOLDER [MILLIONS_OF_TRIANGLES...]
 * Each load is a fresh process, the two readers take turns, and files come from the page cache. A figure is the median
 * time, and the largest resident size of any one process. The files are tori, written to FOLDER and removed again. */
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "data/shapes.h"
#include "import/glb.h"
#include "import/import.h"

enum { RUNS = 3 };

typedef struct Case {
    const char *name;
    bool (*write)(FILE *stream, const void *mesh, Error *error);
    unsigned assimp_steps;
} Case;

typedef struct {
    const Case *kind;
    char path[PATH_SIZE];
    size_t side; /* cells each way */
} Job;

static bool write_glb(FILE *stream, const void *context, Error *error) {
    const Mesh *mesh = context;
    size_t vertices = mesh->streams[0]->size, indices = mesh->indices->size, count = mesh->vertex_count;
    Text json = {0};
    text_printf(&json,
                "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3}]}],"
                "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':%zu},"
                "{'bufferView':0,'byteOffset':12,'componentType':5126,'type':'VEC3','count':%zu},"
                "{'bufferView':0,'byteOffset':24,'componentType':5126,'type':'VEC2','count':%zu},"
                "{'bufferView':1,'componentType':5125,'type':'SCALAR','count':%zu}],"
                "'bufferViews':[{'buffer':0,'byteLength':%zu,'byteStride':32},"
                "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}],'buffers':[{'byteLength':%zu}]}",
                count, count, count, mesh->index_count, vertices, vertices, indices, vertices + indices);
    text_append(&json, "   ", -json.length % 4);
    if (!text_check(&json, error)) return false;
    for (char *quote = json.chars; (quote = strchr(quote, '\''));) *quote = '"';
    uint32_t length = (uint32_t)json.length, size = (uint32_t)(vertices + indices);
    fwrite((uint32_t[]){GLB_MAGIC, 2, 28 + length + size, length, GLB_JSON}, 4, 5, stream);
    fputs(json.chars, stream);
    fwrite(&(GlbChunk){size, GLB_BINARY}, sizeof(GlbChunk), 1, stream);
    fwrite(mesh->streams[0]->bytes, 1, vertices, stream);
    fwrite(mesh->indices->bytes, 1, indices, stream);
    text_free(&json);
    return true;
}

static bool write_ply(FILE *stream, const void *context, Error *error) {
    const Mesh *mesh = context;
    (void)error;
    fprintf(stream, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n", mesh->vertex_count);
    for (const char *const *name = (const char *[]){"x", "y", "z", "nx", "ny", "nz", "s", "t", NULL}; *name; name++)
        fprintf(stream, "property float %s\n", *name);
    fprintf(stream, "element face %zu\nproperty list uchar int vertex_indices\nend_header\n", mesh->index_count / 3);
    fwrite(mesh->streams[0]->bytes, 1, mesh->streams[0]->size, stream);
    for (size_t i = 0; i < mesh->index_count; i += 3)
        fputc(3, stream), fwrite(mesh->indices->bytes + 4 * i, 4, 3, stream);
    return true;
}

static bool write_obj(FILE *stream, const void *context, Error *error) {
    const Mesh *mesh = context;
    (void)error;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *v = (const float *)mesh->streams[0]->bytes + 8 * i;
        fprintf(stream, "v %f %f %f\nvn %.4f %.4f %.4f\nvt %f %f\n", v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
    }
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t index = mesh_element(mesh, i) + 1;
        fprintf(stream, "%s %u/%u/%u%s", i % 3 ? "" : "f", index, index, index, i % 3 == 2 ? "\n" : "");
    }
    return true;
}

static bool write_file(const Job *job) {
    Error error;
    Shape shape = shape_defaults(SHAPE_TORUS);
    shape.columns = shape.rows = job->side;
    Mesh *mesh = shape_create(&shape, layout_parse("position:float32x3 normal:float32x3 uv:float32x2", &error), &error);
    return (mesh && file_write_with(job->path, job->kind->write, mesh, &error)) || (puts(error.message), false);
}

static bool load_ours(const Job *job) {
    Error error;
    const Model *model = import_model(job->path, NULL, &error);
    return model ? model->triangles == 2 * job->side * job->side : (puts(error.message), false);
}

static bool load_assimp(const Job *job) {
    const struct aiScene *scene = aiImportFile(job->path, job->kind->assimp_steps);
    return scene && scene->mMeshes[0]->mNumFaces == 2 * job->side * job->side;
}

typedef struct {
    double ms, mebibytes;
} Cost;

static Cost measure(bool (*work)(const Job *job), const Job *job) {
    int ends[2], status;
    double ms;
    struct rusage usage;
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        double start = clock_now();
        bool done = work(job);
        ms = clock_ms_since(start);
        fflush(stdout);
        _exit(!done || write(ends[1], &ms, sizeof ms) < 0);
    }
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status || read(ends[0], &ms, sizeof ms) < 0) {
        fprintf(stderr, "%s: failed\n", job->path);
        exit(1);
    }
    close(ends[0]), close(ends[1]);
    return (Cost){ms, (double)usage.ru_maxrss / 1024};
}

static int compare_times(const void *a, const void *b) {
    return (((const Cost *)a)->ms > ((const Cost *)b)->ms) - (((const Cost *)a)->ms < ((const Cost *)b)->ms);
}

/* assimp runs only at about a million triangles: at ten it takes minutes. */
static void run(const Case *kind, const char *folder, double millions) {
    Job job = {.kind = kind, .side = (size_t)sqrt(millions * 1e6 / 2)};
    snprintf(job.path, sizeof job.path, "%s/bench_import.%s", folder, kind->name);
    measure(write_file, &job);
    Cost ours[RUNS], theirs[RUNS] = {0};
    for (int i = 0; i < RUNS; i++) {
        ours[i] = measure(load_ours, &job);
        if (millions <= 1) theirs[i] = measure(load_assimp, &job);
    }
    remove(job.path);
    qsort(ours, RUNS, sizeof(Cost), compare_times);
    qsort(theirs, RUNS, sizeof(Cost), compare_times);
    Cost we = ours[RUNS / 2], they = theirs[RUNS / 2];
    printf("%s %4.1f M triangles: %7.1f ms (%6.1f a million) %5.0f MiB", kind->name, millions, we.ms, we.ms / millions,
           we.mebibytes);
    if (they.ms > 0)
        printf("; assimp %7.1f ms %5.0f MiB; %.1f times as fast", they.ms, they.mebibytes, they.ms / we.ms);
    putchar('\n');
}

int main(int count, char **arguments) {
    static const Case cases[] = {
        {"glb", write_glb, 0}, {"ply", write_ply, 0}, {"obj", write_obj, aiProcess_JoinIdenticalVertices}};
    for (int i = 2; i < count; i++)
        if (!(atof(arguments[i]) >= 0.2 && atof(arguments[i]) <= 100)) count = 0;
    if (count < 2) return fputs("usage: bench_import FOLDER [MILLIONS_OF_TRIANGLES, 0.2 to 100...]\n", stderr), 2;
    for (size_t kind = 0; kind < COUNT_OF(cases); kind++) {
        if (count == 2) run(&cases[kind], arguments[1], 1);
        for (int i = 2; i < count; i++) run(&cases[kind], arguments[1], atof(arguments[i]));
    }
    return 0;
}
