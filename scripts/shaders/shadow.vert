#version 330 core

in vec3 position, normal;
in mat4 model;

uniform mat4 view_projection;

out vec3 v_position, v_normal;

void main() {
    v_position = (model * vec4(position, 1.0)).xyz;
    v_normal = mat3(model) * normal;
    gl_Position = view_projection * vec4(v_position, 1.0);
}
