#version 330 core
// Swap two of these numbers and save: the VAOs are rebuilt, and the picture is the same.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
// Then misspell something and save: the error names the line, and the last good program stays on screen.

uniform mat4 model, view_projection;
uniform mat3 normal_matrix;

out vec3 world_position, world_normal, paint;

void main() {
    world_position = vec3(model * vec4(position, 1.0));
    world_normal = normal_matrix * normal;
    paint = vec3(uv * uv, 0.25); // make this vec3(0.5), and the linker drops uv
    gl_Position = view_projection * vec4(world_position, 1.0);
}
