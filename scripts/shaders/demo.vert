#version 330 core
in vec3 position;
in vec3 normal;
in vec2 uv;

uniform mat4 model, view_projection;
uniform mat3 normal_matrix;

out vec3 world_position, world_normal;
out vec2 surface;

void main() {
    world_position = vec3(model * vec4(position, 1.0));
    world_normal = normal_matrix * normal;
    surface = uv;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
