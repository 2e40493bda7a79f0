#version 330 core
in vec3 position;
in vec3 normal;
in vec2 uv;

uniform mat4 model, view_projection;
uniform mat3 normal_matrix;

out vec3 v_normal;
out vec2 v_uv;

void main() {
    v_normal = normal_matrix * normal;
    v_uv = uv;
    gl_Position = view_projection * model * vec4(position, 1.0);
}
