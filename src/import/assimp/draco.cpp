/* The calls to libdraco, which has no C interface. */
#include "import/draco.h"

#include <draco/compression/decode.h>
#include <stdexcept>

#include "import/glb.h"

namespace {

void require(bool condition, const std::string &otherwise) {
    if (!condition) throw std::runtime_error(otherwise);
}

template <typename Item> std::vector<Item> read_items(FILE *input, size_t count) {
    std::vector<Item> items(count);
    require(!count || fread(items.data(), sizeof(Item), count, input) == count, "the input is cut off");
    return items;
}

/* The output is a file in memory. */
void write_bytes(FILE *output, const void *bytes, size_t size) {
    if (size && fwrite(bytes, 1, size, output) != size) throw std::bad_alloc();
}

template <typename Geometry> std::unique_ptr<Geometry> unwrap(draco::StatusOr<std::unique_ptr<Geometry>> result) {
    require(result.ok(), result.status().error_msg_string());
    return std::move(result).value();
}

/* Values that already have the accessor's type come out unchanged, normalised or not. */
template <typename Number>
bool convert(const draco::PointAttribute &attribute, uint32_t vertex, const DracoField &field, char *out) {
    return attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(vertex)), static_cast<int8_t>(field.values),
                                  reinterpret_cast<Number *>(out + field.offset));
}

void copy_field(const draco::PointCloud &points, const DracoField &field, char *vertices, size_t stride) {
    const draco::PointAttribute *attribute = points.GetAttributeByUniqueId(static_cast<uint32_t>(field.id));
    std::string name = "attribute " + std::to_string(field.id);
    require(attribute != nullptr, "it has no " + name);
    auto *copy = field.component_type == GLTF_SINT8    ? convert<int8_t>
                 : field.component_type == GLTF_UINT8  ? convert<uint8_t>
                 : field.component_type == GLTF_SINT16 ? convert<int16_t>
                 : field.component_type == GLTF_UINT16 ? convert<uint16_t>
                 : field.component_type == GLTF_SINT32 ? convert<int32_t>
                 : field.component_type == GLTF_UINT32 ? convert<uint32_t>
                 : field.component_type == GLTF_FLOAT  ? convert<float>
                                                       : nullptr;
    bool fits = copy != nullptr;
    for (uint32_t i = 0; fits && i < points.num_points(); i++) fits = copy(*attribute, i, field, vertices + i * stride);
    require(fits, name + " does not fit its accessor's componentType");
}

void decode(const DracoJob &job, FILE *input, FILE *output) {
    auto fields = read_items<DracoField>(input, job.field_count);
    auto bytes = read_items<char>(input, job.size);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto points = unwrap(draco::Decoder().DecodePointCloudFromBuffer(&buffer));
    const auto *mesh = dynamic_cast<const draco::Mesh *>(points.get());

    DracoResult result = {points->num_points(), mesh ? uint64_t{3} * mesh->num_faces() : 0, job.index_size};
    while (result.vertex_count >> 8 * result.index_size) result.index_size *= 2;
    write_bytes(output, &result, sizeof result);

    std::vector<char> vertices(result.vertex_count * job.stride), indices(result.index_count * result.index_size);
    for (const DracoField &field : fields) copy_field(*points, field, vertices.data(), job.stride);
    for (size_t i = 0; mesh && i < result.index_count; i++) {
        uint32_t index = mesh->face(draco::FaceIndex(static_cast<uint32_t>(i / 3)))[i % 3].value();
        memcpy(&indices[i * result.index_size], &index, result.index_size);
    }
    write_bytes(output, vertices.data(), vertices.size());
    write_bytes(output, indices.data(), indices.size());
}

} // namespace

const char *draco_decode_all(FILE *input, FILE *output) {
    static char reason[256];
    try {
        for (DracoJob job; fread(&job, sizeof job, 1, input) == 1;) decode(job, input, output);
        if (fflush(output) != 0) throw std::bad_alloc();
        return nullptr;
    } catch (const std::exception &problem) {
        snprintf(reason, sizeof reason, "%s", problem.what());
        return reason;
    }
}
